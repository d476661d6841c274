from cqg.cli import main

raise SystemExit(main())
