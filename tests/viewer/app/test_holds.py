import numpy as np

from viewer.app.controls import Controls


def test_only_the_scripts_own_holds_outlive_the_window(pair, run):
    crowd, other = pair.world.crowds
    crowd.controllers.append(lambda crowd, seconds: None)
    crowd.hold([0, 1])
    pair.player.release(crowd)
    pair.play("dance")
    crowd.hold(2)  # the window holds this one already
    crowd.release(1)
    crowd.truncate(5)
    crowd.hold(crowd.spawn(np.zeros((2, 3)))[1])
    pair.act_on(other)
    controls = Controls(pair, lambda pixel: None)
    run(pair, 0.1, lambda seconds: controls.hold({"up_arrow"}, False, seconds))
    assert other.held.sum() == 1
    pair.shown.remove(other)
    pair.refresh()

    pair.player.holds.undo()
    assert (np.flatnonzero(crowd.held).tolist(), other.held.any()) == ([0, 2, 6], False)
