"""Which files hold sound, by their extensions and their first bytes."""

import re
from pathlib import Path


def _suffixes(names: str) -> frozenset[str]:
    return frozenset(f".{name}" for name in names.split())


READABLE = _suffixes(
    "wav wave bwf rf64 bw64 w64 aif aiff aifc caf au snd sph flac wv ape tta mp3 mp2 mpga m4a m4b"
    " aac alac ac3 ogg oga opus spx wma amr awb 3ga mka weba"
    " mp4 m4v mov 3gp 3g2 avi mkv webm wmv asf mts m2ts mpg mpeg ogv flv"
)
NOT_SOUND = _suffixes(
    "csv tsv txt log md json xml yaml yml toml ini cfg config html htm pdf rtf doc docx odt ppt"
    " pptx xls xlsx xlsm ods numbers textgrid svl eaf parquet feather db sqlite mdb accdb rds rdata"
    " rda png jpg jpeg gif bmp tif tiff svg eps webp heic ico thm gpx kml kmz shp shx dbf prj gpkg"
    " py pyc r ipynb exe dll lnk url m3u m3u8 pls cue pk pkf sfk asd reapeaks dvc fiveshot"
    " safetensors npy npz pt ckpt sm4dump sm4s miniconfig"
)
ADVICE = {
    _suffixes("wac w4v"): "Wildlife Acoustics' own format; convert it to WAV with Kaleidoscope",
    _suffixes("sud"): "SoundTrap's own format; convert it to WAV with SoundTrap Host",
    _suffixes("raw pcm"): "bare samples, with no header to give their rate; convert them to WAV",
    _suffixes("zc"): "a zero-crossing file, which holds no sound",
    _suffixes("zip tar gz tgz bz2 xz 7z rar"): "packed; unpack it if it holds recordings",
}
OPENING_BYTES = 512
SOUND_OPENING = re.compile(
    rb"(RIF[FX]|RF64|BW64)....(WAVE|AVI )|riff\.|FORM....AIF|caff|\.snd|fLaC|OggS|wvpk|ID3|#!AMR"
    rb"|....ftyp(M4A|mp4|iso|qt|3gp)|\x1aE\xdf\xa3|0&\xb2u",
    re.DOTALL,
)
TEXT_OPENING = re.compile(rb"[^\0-\x08\x0e-\x19]*|\xff\xfe([\t-~]\0){4}.*", re.DOTALL)


def advice_for(name: str) -> str | None:
    """What to do with a file of a known kind that cannot be read."""
    suffix = Path(name).suffix.lower()
    return next((advice for suffixes, advice in ADVICE.items() if suffix in suffixes), None)
