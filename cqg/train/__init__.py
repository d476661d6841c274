"""Training: python -m cqg.train CONFIG --data DIR --output DIR"""
