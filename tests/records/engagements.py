from tests.syntheses import register_ready


def record(lab):
    register_ready(lab)
