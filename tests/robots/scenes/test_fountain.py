import robots


def test_new_and_released_robots_get_their_clips(rig):
    crowd = robots.scene("fountain", rig, 3)
    clips = [robot.clip for robot in crowd]
    crowd.hold([0, 1])
    crowd.play_animation("die", ids=[0, 1])
    crowd.advance(0.1)
    crowd.release(0)
    crowd.spawn([(0, 0, 0)] * 3)
    crowd.advance(0.1)
    assert [robot.clip for robot in crowd] == [clips[0], "die", clips[2], *clips]
