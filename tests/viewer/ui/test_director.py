import numpy as np

import robots
from viewer.app.director import Director


def test_a_one_shot_returns_each_robot_to_what_it_was_doing(rig):
    crowd, director = robots.Crowd(rig), Director()
    crowd.spawn(np.zeros((3, 3)))
    crowd.controllers.append(lambda crowd, seconds: None)
    crowd.play_animation("dance", ids=[1, 2])
    crowd.hold(2)
    director.loop, director.then_return = False, True
    director.play(crowd, np.zeros(3, bool), "jump")
    assert crowd.held.all()
    crowd.advance(2)
    director.update(crowd)
    assert [robot.clip for robot in crowd] == ["idle", "dance", "dance"]
    assert list(crowd.held) == [False, False, True]
