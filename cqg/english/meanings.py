"""Classes of words by their meaning, which no table has. A word that is left out only loses a wording."""

from cqg.english.words import word_set

# Things that are done once, and so are told in the past: "was founded by", but "is owned by".
DONE_ONCE = word_set(
    "abolish acquire adopt announce appoint approve arrest assassinate award baptize bear build bury buy cancel "
    "capture coin commission complete compose consecrate construct create decommission deliver demolish design destroy "
    "develop direct discover dissolve donate draft draw edit educate elect establish file film found hire illustrate "
    "inaugurate incorporate install introduce invent issue kill launch manufacture modify nominate order paint place "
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
USUALLY_ONE = word_set(
    "author capital cause creator director father founder head inverse leader location manager mother opposite owner "
    "parent predecessor president source subject successor target topic union winner"
)
# "release date" is when a thing was released, but "record date" and "file date" are not about recording or filing.
BARE_EVENTS = word_set(
    "build close debut end hire install issue launch open order premiere purchase release ship start update upload"
)
PLACED_EVENTS = word_set("bear bury create die disappear discover film found manufacture produce publish record")
COUNTED = word_set("years months weeks days minutes calories")  # a label that begins with one counts them
KINDS_OF_PARTY = word_set(
    "member customer user client partner owner subscriber supplier seller"
)  # "premium member" is what one is
# Their adjectives are exact for another measure: price, length and elevation.
BORROW_ADJECTIVES = word_set("cost duration altitude")
# For a label of one word that cannot be followed by its object.
USUAL_PREPOSITION = {
    "associated": "with",
    "begins": "at",
    "connected": "to",
    "expires": "on",
    "linked": "to",
    "married": "to",
    "related": "to",
}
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
