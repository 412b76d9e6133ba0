import numpy as np

import robots
from robots.crowd.view import CrowdView
from viewer.app.playing import ClipPlayer


def test_a_one_shot_returns_each_robot_to_what_it_was_doing(rig):
    crowd, player = robots.Crowd(rig), ClipPlayer()
    crowd.spawn(np.zeros((4, 3)))
    crowd.controllers.append(lambda crowd, seconds: None)
    crowd.play_animation("dance", ids=[1, 2])
    crowd.hold(2)
    row_bytes = CrowdView(crowd).bytes_per_robot
    player.loop, player.then_return = False, True
    player.play(crowd, np.zeros(4, bool), "attack")
    player.play(crowd, np.zeros(4, bool), "jump")
    assert crowd.held.all()
    assert CrowdView(crowd).bytes_per_robot == row_bytes

    crowd.truncate(3)
    crowd.play_animation("die", loop=False, ids=crowd.spawn(np.zeros((2, 3))))
    crowd.advance(5)
    player.update(crowd)
    assert [robot.clip for robot in crowd] == ["idle", "dance", "dance", "die", "die"]
    assert list(crowd.held) == [False, False, True, False, False]


def test_a_share_and_random_clips(rig):
    crowd, player = robots.scene("grid", rig, 200), ClipPlayer()
    nobody = np.zeros(200, bool)
    player.play(crowd, nobody, "idle")
    player.target = "Share"
    player.play(crowd, nobody, "wave")
    assert crowd.playing("wave").sum() == 50
    player.target = "All"
    player.play_random(crowd, nobody)
    assert {robot.clip for robot in crowd} == set(rig.animations)
