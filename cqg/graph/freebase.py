"""Freebase's conventions, and those of the datasets over it."""

import re
from functools import lru_cache

NAMESPACE = "http://rdf.freebase.com/ns/"
TYPE, NAME = NAMESPACE + "type.object.type", NAMESPACE + "type.object.name"
NOW = "2015-08-10"  # the day on which WebQSP and CWQ ask for what is current
READINGS = {"from": "start date", "to": "end date"}  # labels that are dates here, and nowhere else
STARTS = re.compile(r"from|start|begin|open|since")
ENDS = re.compile(r"(?<![a-z])to(?![a-z])|end|clos|until")
# Types overlap freely here: one topic is a person, an actor and an author. Only these broad kinds exclude each other.
# A type belongs to the first kind whose words end its name.
KINDS = {
    "time zone": "time_zone",
    "currency": "currency",
    "language": "language dialect language_family languoid",
    "writing system": "writing_system",
    "religion": "religion",
    "abstraction": "form_of_government profession genre cause_of_death disease condition gender position role sport "
    "office_or_title office_category degree field_of_study instrument art_form color rating school_type ideology "
    "symptom occupation job_title holiday breed voice movement ethnicity award_category industry",
    "character": "character mascot deity",
    "event": "event conflict election season championship games ceremony campaign draft tour session cyclone",
    "work": "film program episode book work album recording track composition artwork play quotation image anthem "
    "song release series text edition invention computer_videogame poem",
    "team": "team",
    "place": "location country citytown state county division region area jurisdiction continent river mountain "
    "body_of_water lake island airport facility venue destination attraction district province kingdom structure "
    "building stadium countries continents park",
    "organization": "institution university school organization party league company operation employer body label",
    "person": "person actor director producer writer author player athlete politician coach president composer "
    "founder leader member speaker inventor celebrity architect artist lyricist guitarist monarch owner node",
}
# A country is also an organization and a member of others, a school also a place, and an artist may be a band.
OVERLAPS = {
    frozenset(pair)
    for pair in (("place", "organization"), ("team", "organization"), ("character", "person"), ("event", "work"))
}
KIND_BY_ENDING = {ending: kind for kind, endings in reversed(KINDS.items()) for ending in endings.split()}
# Whatever their names say, these hold things of any kind.
MIXED_TYPES = ("organization.organization_member", "organization.organization_founder", "sports.sports_team_owner")


def is_own_key(key: str) -> bool:
    """Whether a schema's key for a predicate or type is one of Freebase's, such as film.film.genre."""
    return "." in key and "/" not in key and ":" not in key


def is_period(start: str, end: str) -> bool:
    """Whether two predicates say when one fact begins and ends."""
    if not (start.startswith(NAMESPACE) and end.startswith(NAMESPACE)):
        return False
    return bool(STARTS.search(start.rpartition(".")[2]) and ENDS.search(end.rpartition(".")[2]))


@lru_cache(1 << 14)
def kind_of(type_: str) -> str:
    """Empty where nothing is known."""
    if type_.startswith("type.") and type_ != "type.object":
        return "value"
    words = type_.rpartition(".")[2].split("_")
    endings = ("_".join(words[at:]) for at in range(len(words)))
    return "" if type_ in MIXED_TYPES else next((KIND_BY_ENDING[own] for own in endings if own in KIND_BY_ENDING), "")


def exclude_each_other(kind: str, other: str) -> bool:
    return kind != other and frozenset((kind, other)) not in OVERLAPS
