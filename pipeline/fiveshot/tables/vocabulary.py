"""The words that headings are made of, by idea: English, and the commonest of a few languages."""

WORDS = {
    "start": "start starts starting begin begins beginning beg onset inicio debut anfang inizio"
    " beginn startzeit",
    "end": "end ends ending stop finish fin fine final fim ende eind einde slut endzeit",
    "from": "from von desde on",
    "to": "to until till bis hasta off",
    "offset": "offset",
    "duration": "duration delta duree duracion duracao durata dauer duur",
    "length": "length len dur",
    "time": "time t x timestamp position pos zeit temps tiempo tempo tijd",
    "clock": "date datetime clock utc gmt local hour day month year week real",
    "seconds": "s sec secs second seconds sek seg",
    "milliseconds": "ms msec millis millisec millisecond milliseconds",
    "microseconds": "us usec microseconds",
    "minutes": "mins minute minutes",
    "samples": "sample samples samp",
    "steps": "frame frames ind idx index px pixel pixels",
    "frequency": "frequency frequencies freq frq f fq y band bound frequenz frequence frecuencia",
    "extent": "extent",
    "hz": "hz hertz",
    "khz": "khz kilohertz",
    "low": "low lo lower lowest",
    "high": "high hi upper highest",
    "bottom": "bottom",
    "top": "top",
    "min": "min minimum",
    "max": "max maximum",
    "file": "file files filename fname fn wav wave flac recording rec audio media datei fichier"
    " archivo arquivo aufnahme enregistrement grabacion bestand",
    "path": "path stem basename uri url pfad chemin",
    "folder": "folder dir directory subfolder subdir ordner dossier carpeta",
    "site": "site station recorder deployment",
    "out": "out output annot table",
    "clip": "clip",
    "channel": "channel chan ch kanal canal",
    "confidence": "confidence conf score prob probability",
    "verdict": "verdict valid validity validation correct accept accepted keep decision gultig"
    " richtig korrekt valide valido valida",
    "affirmation": "tp true positive present presence ok good use include target",
    "negation": "fp false invalid incorrect wrong reject rejected exclude excluded discard"
    " negative",
    "alarm": "alarm",
    "checked": "validated verified verification confirmed checked reviewed review status",
    "manual": "manual",
    "annotation": "annotation",
    "label": "label lbl etiquette etiqueta",
    "species": "species sp spp taxon taxa espece especie specie art soort",
    "common": "common vernacular english",
    "class": "class cluster classification category cat klasse kategorie classe clase categorie"
    " categoria",
    "type": "type kind typ tipo",
    "tag": "tag tags scientific latin identification auto match animal bird",
    "code": "code",
    "name": "name nom nombre text title",
    "event": "event call sound song syllable signal vocalization vocalisation selection selec"
    " detection det segment region roi word",
    "id": "id no nr num number",
    "filler": "in of the is within source src original orig rel relative",
    "remark": "note notes comment comments remark remarks description memo bemerkung",
    # These say something about a sound, but not what it is.
    "aside": "purpose sex gender age quality grade rating certainty snr loudness amplitude strength"
    " distance overlap view observer annotator author analyst user userid reviewer by who"
    " individual indiv location place habitat weather wind rain behaviour behavior context device"
    " model method split set dataset subset bout sequence tier lat lon latitude longitude project"
    " survey night session visit value",
}
