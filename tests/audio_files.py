"""Makes files as recorders and phones write them."""

import struct

import av
import numpy as np


def chunk(name, content):
    return name + struct.pack("<I", len(content)) + content + b"\0" * (len(content) % 2)


def comment(text):
    return chunk(b"LIST", b"INFO" + chunk(b"ICMT", text.encode() + b"\0"))


def guano(**fields):
    lines = "".join(f"{name}: {value}\n" for name, value in fields.items())
    return chunk(b"guan", f"GUANO|Version: 1.0\n{lines}".encode())


def write_wav(path, samples, rate=8000, before=b"", after=b"", stated=None, stated_riff=None):
    """Mono 16-bit samples, between any other chunks, with the sizes stated rightly or not."""
    data = np.asarray(samples, "<i2").tobytes()
    body = b"WAVE" + chunk(b"fmt ", struct.pack("<HHIIHH", 1, 1, rate, 2 * rate, 2, 16)) + before
    body += b"data" + struct.pack("<I", len(data) if stated is None else stated) + data + after
    size = len(body) if stated_riff is None else stated_riff
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"RIFF" + struct.pack("<I", size) + body)
    return path


def silence_marker(blocks):
    """What a triggered AudioMoth writes in place of so many blocks of 256 samples."""
    return np.r_[[1 if blocks >> bit & 1 else -1 for bit in range(32)], np.zeros(224, int)]


def encode(path, samples, rate, codec, *, form=None, options=None, bit_rate=96_000, film_lead=None):
    """With `film_lead`, there is a picture too, which starts so many seconds before the sound."""
    planes = np.atleast_2d(samples.T).astype("f4", order="C")
    layout = "mono" if len(planes) == 1 else "stereo"
    with path.open("wb") as file, av.open(file, "w", form, container_options=options) as container:
        sound = container.add_stream(codec, rate, layout=layout, bit_rate=bit_rate)
        if film_lead is not None:
            film = container.add_stream("mpeg4", 5, width=16, height=16)
            for number in range(round(5 * (film_lead + len(samples) / rate + 1))):
                picture = av.VideoFrame(16, 16, "yuv420p")
                picture.pts = number
                container.mux(film.encode(picture))
            container.mux(film.encode(None))
        frame = av.AudioFrame.from_ndarray(planes, "fltp", layout)
        frame.sample_rate, frame.pts = rate, round((film_lead or 0) * rate)
        container.mux(sound.encode(frame) + sound.encode(None))
    return path
