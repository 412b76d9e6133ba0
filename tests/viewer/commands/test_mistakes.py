import pytest

from viewer.commands.main import main


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        ("render nowhere.glb -o a.png", "nowhere.glb"),
        ("render -n 0 -o a.png", "10,000,000"),
        ("render -n 10000001 -o a.png", "10,000,000"),
        ("render -n 1.5 -o a.png", "1.5"),
        ("render --size 0x9 -o a.png", "0x9"),
        ("render --size 999999x9 -o a.png", "limit"),
        ("render --height nan -o a.png", "nan"),
        ("render --clip moonwalk -o a.png", "dance"),
        ("render -o missing/a.png", "does not exist"),
        ("render", "--output"),
        ("render --prop nowhere.obj -o a.png", "nowhere.obj"),
        ("--prop nowhere.obj", "nowhere.obj"),
        ("render --eye 1,2 -o a.png", "1,2 is not a point"),
        ("render --eye 1,2,nan -o a.png", "nan"),
        ("render --eye 1,2,3 --target 1,2,3 -o a.png", "differ"),
        ("render --up 0,0,0 -o a.png", "up"),
        ("render --fov 180 -o a.png", "--fov"),
        ("--sun 0,91", "elevation"),
        ("--sky 255,0,0", "0 to 1"),
        ("stress -n 10,x", "x is not"),
        ("stress -n 10 --target-fps 30", "not both"),
        ("stress --chart a.doc", ".png"),
        ("stress --json .", "folder"),
        ("render --hide Axe -o a.png", "'left_wrist'"),
        ("--tint Axe", "'Axe'"),
        ("stress --hide *", "whole character"),
        ("inspect --tint Axe", "'tint_panel'"),
        ("inspect nowhere", "nowhere"),
        ("rendr -n 5", "did you mean `robot-crowd render`?"),
        ("rendr -o a.png", "did you mean `robot-crowd render`?"),
        ("help", "did you mean `robot-crowd --help`?"),
        ("render nowhere.glb -o a.avi", "must end in"),
        ("play nowhere.csv -o missing/a.png", "does not exist"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_no_file(arguments, word, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(arguments.split()) in (1, 2)
    [message] = capsys.readouterr().err.splitlines()
    assert word in message
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("env", [{}, {"DISPLAY": "not a display"}])
def test_the_window_with_no_display_says_what_to_do(run, env):
    result = run(env=env)
    assert result.returncode == 1
    assert "no display" in result.stderr
    assert "robot-crowd render" in result.stderr


def test_an_old_opengl_is_named(run):
    result = run("render", "-o", "a.png", env={"MESA_GL_VERSION_OVERRIDE": "2.1", "LIBGL_ALWAYS_SOFTWARE": "1"})
    assert result.returncode == 1
    assert "OpenGL 3.3" in result.stderr
    assert "Traceback" not in result.stderr
