import numpy as np
import PIL.Image
import pytest

from viewer.commands.main import main

SMALL = "--size 160x90 --quality full --fps 4"


@pytest.fixture
def play(tmp_path, monkeypatch, capsys):
    """Runs a command line beside run.csv, whose times go from 1000.1 to 1002.1 s. Returns the status and stderr."""
    monkeypatch.chdir(tmp_path)
    rows = [f"{1000.1 + k / 2},{who},{k * 0.6},{y}" for k in range(5) for y, who in enumerate("ab")]
    (tmp_path / "run.csv").write_text("\n".join(["time,id,x,y", *rows]))
    (tmp_path / "plan.wkt").write_text("POLYGON ((-1 -1, 4 -1, 4 2, -1 2, -1 -1))")
    return lambda line: (main(line.split()), capsys.readouterr().err)


def picture(name):
    return np.asarray(PIL.Image.open(name).convert("RGB")).astype(int)


def test_split_jobs_fit_together_and_a_video_runs_to_the_end(play, tmp_path):
    line = f"play run.csv {SMALL} --trails 1 --walls plan.wkt --camera orbit --speed 0.5"
    assert play(f"{line} -o whole_%d.png")[0] == 0
    for part in ("--start 1000 --duration 0.7", "--start 1000.7 --duration 0.7", "--start 1001.4"):
        assert play(f"{line} {part} -o part_%d.png")[0] == 0
    assert len(list(tmp_path.glob("whole_*"))) == len(list(tmp_path.glob("part_*"))) == 16
    assert all((picture(f"whole_{k}.png") == picture(f"part_{k}.png")).all() for k in range(16))
    assert (picture("whole_3.png") != picture("whole_4.png")).any()


def test_from_the_top_a_ground_picture_and_the_walkers_lie_as_in_the_plan(play):
    PIL.Image.fromarray(np.array([[(0, 200, 0)], [(0, 0, 200)]], np.uint8)).save("map.png")
    options = "--image map.png --extent=-1,4,-1,2 --camera top --color red --no-legend --character robot"
    assert play(f"play run.csv {SMALL} {options} --start 1002.1 -o a.png")[0] == 0
    image = picture("a.png")
    red, green, blue = (np.argwhere(2 * image[..., k] - image.sum(-1) > 40).mean(0) for k in range(3))
    assert green[0] < red[0] < blue[0] and red[1] > green[1] + 10


def test_walls_can_be_left_out(play):
    for name, options in (("none", ""), ("off", "--walls plan.wkt --no-walls"), ("on", "--walls plan.wkt")):
        assert play(f"play run.csv {SMALL} {options} -o {name}.png")[0] == 0
    assert (picture("none.png") == picture("off.png")).all() and (picture("none.png") != picture("on.png")).any()


def test_with_no_display_it_offers_a_file(play, run):
    result = run("play", "run.csv")
    assert result.returncode == 1 and "add -o" in result.stderr


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("run.csv", "robot-crowd play run.csv"),
        ("render run.csv -o a.png", "robot-crowd play run.csv"),
        ("play missing.csv -o a.png", "missing.csv"),
        ("play run.csv --start 3 -o a.png", "1000.1 to 1002.1 s"),
        ("play run.csv --start 2000 -o a.gif", "1000.1 to 1002.1 s"),
        ("play run.csv --start nan -o a.gif", "--start"),
        ("play run.csv --start 3 --duration 5 -o a.gif", "--start"),
        ("play run.csv --fps 16", "--data-fps"),
        ("play run.csv --color sped -o a.png", '"speed", "id"'),
        ("play run.csv --color-range 2,1 -o a.png", "--color-range"),
        ("play run.csv --image map.png -o a.png", "--extent"),
        ("play run.csv --image map.png --extent 3,0,0,1 -o a.png", "left < right"),
        ("play run.csv --walls run.csv -o a.png", "run.csv"),
        ("play run.csv --character hero.glb -o a.png", "hero.glb"),
    ],
)
def test_a_mistake_is_one_line(play, tmp_path, line, words):
    status, errors = play(line)
    assert status in (1, 2) and words in errors and errors.count("\n") == 1 and not list(tmp_path.glob("a.*"))
