"""Classes of words by their meaning, which no table has. A word that is left out only loses a wording."""

from cqg.english.words import word_set

# Things that are done once, and so are told in the past: "was founded by", but "is owned by".
DONE_ONCE = word_set(
    "abolish acquire adopt announce appoint approve arrest assassinate award baptize bear build bury buy cancel "
    "capture coin commission complete compose consecrate construct create decommission deliver demolish design destroy "
    "develop direct discover dissolve donate draft draw edit educate elect establish file film found hire illustrate "
    "inaugurate incorporate install introduce invent issue kill launch manufacture modify nominate order paint "
    "produce publish purchase ratify rebuild receive record register release renovate restore sell send ship sign "
    "submit translate unveil update upload win write"
)
STILL_TRUE = word_set("sell publish produce manufacture")  # of those, the ones whose passive is in the present
HAPPENS = word_set("arrive begin close debut depart die disappear end expire graduate open premiere retire start")
PLACED = word_set("locate situate headquarter base bear bury die live reside film")  # "where" can ask for their place
HAD_BY = word_set("receive hold win use own operate offer play serve produce accept support require provide teach")
NO_PASSIVE = word_set("have be do equal resemble lack cost weigh measure mean become fit suit last concern get")
USUALLY_SEVERAL = word_set(
    "part member component subclass instance type kind example subtype subset subcategory subproperty subsidiary child "
    "sibling friend colleague employee student participant contributor ingredient tag keyword feature element item"
)
USUAL_PREPOSITION = {"related": "to", "associated": "with", "connected": "to", "linked": "to", "married": "to"}
# What the date of an event is named after, where that is not the verb's base, as it is in "release date".
EVENT_NOUNS = {
    "bear": "birth",
    "close": "closing",
    "complete": "completion",
    "create": "creation",
    "delete": "deletion",
    "die": "death",
    "dissolve": "dissolution",
    "establish": "establishment",
    "found": "founding",
    "modify": "modification",
    "open": "opening",
    "publish": "publication",
    "submit": "submission",
}
