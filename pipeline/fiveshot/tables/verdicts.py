"""The ways in which people say whether a stretch holds the sound."""

from enum import StrEnum

from fiveshot.tables.names import key


class Verdict(StrEnum):
    YES = "yes"
    NO = "no"
    UNSURE = "unsure"


CLASS_VERDICTS = {"pos": Verdict.YES, "neg": Verdict.NO, "unk": Verdict.UNSURE}
"""The challenge's, in a column for each class."""

_SAID = {
    Verdict.YES: "yes,true,pos,positive,positives,true positive,correct,valid,accepted",
    Verdict.NO: "no,false,neg,negative,negatives,false positive,false positives,false alarm"
    ",false alarms,incorrect,wrong,invalid,rejected",
    Verdict.UNSURE: "unsure,unk,unknown,uncertain,unclear,maybe,not sure,?",
}
# As labels, these could be a call type, a species code or a word that is searched for.
_ANSWERED = {
    Verdict.YES: "y,t,1,1.0,+,ok,tp,good,right,keep,accept,present,confirmed,verified,\u2713"
    ",\u2714,ja,oui,si,sí,sim,wahr,vrai,verdadero",
    Verdict.NO: "n,f,0,0.0,-1,fp,bad,reject,absent,nein,nee,non,não,falsch,faux,falso",
    Verdict.UNSURE: "u,??,possible,probable,doubtful,skip",
}
_IN_LABELS = {word: verdict for verdict, words in _SAID.items() for word in words.split(",")}
_IN_ANSWERS = _IN_LABELS | {
    word: verdict for verdict, words in _ANSWERED.items() for word in words.split(",")
}


def answered(cell: str) -> Verdict | None:
    """What a cell in a column of verdicts says."""
    return _IN_ANSWERS.get(key(cell).replace("_", " "))


def said_by(label: str) -> Verdict | None:
    """The verdict that stands in place of a label, such as NEG."""
    return _IN_LABELS.get(key(label).replace("_", " "))
