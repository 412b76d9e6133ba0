import pytest
from support.bipeds import HAND, HIPS, biped, moves

from robots.character.roles import roles_of

WAVE = [moves(HAND, [(0, 0, 0), (0, 0.1, 0), (0, 0, 0)])]
TOPPLE = [moves(HIPS, [(0, 0, 0), (0, -0.8, 0)]), (HIPS, "rotation", [0, 1], [(0, 0, 0, 1), (0.7071, 0, 0, 0.7071)])]


def roles(tmp_path, names):
    return roles_of(biped(**dict.fromkeys(names, WAVE)).load(tmp_path))


@pytest.mark.parametrize(
    ("expected", "others"),
    [
        pytest.param(
            "Standing Idle, Standard Walk, Running, Standing Melee Attack Downward, Falling Back Death",
            "Sad Idle, Falling Idle, Sitting Idle, Standing Up, Drunk Walk, Walk Back, Left Strafe Walking, Fast Run, "
            "Run To Stop, Running Jump, Jump Attack, Falling, Fight Idle, Hit Reaction",
            id="Mixamo",
        ),
        pytest.param(
            "Idle_A, Walking_A, Running_A, 1H_Melee_Attack_Chop, Death_A",
            "Idle_B, 2H_Melee_Idle, Jump_Idle, Lie_Idle, Walking_B, Walking_Backwards, Running_Strafe_Left, "
            "Block_Attack, Unarmed_Melee_Attack_Kick, Death_A_Pose, Death_B, Lie_Down",
            id="KayKit",
        ),
        pytest.param(
            "Idle_Loop, Walk_Loop, Jog_Fwd_Loop, Sword_Attack, Death01",
            "Idle_Gun, Idle_2, Sword_Idle, Crouch_Idle_Loop, Walk_Formal_Loop, Sprint_Loop, Run_Back, Punch_Jab",
            id="Quaternius",
        ),
        pytest.param(
            "idle, walk, sprint, attack-melee-left, die",
            "static, jump, fall, crouch, sit, holding-left-shoot",
            id="Kenney",
        ),
        pytest.param("Idle, Walking, Running, Punch, Death", "Standing, Sitting, WalkJump, Yes", id="RobotExpressive"),
        pytest.param(
            "MM_Idle, MM_Walk_Fwd, MM_Run_Fwd, MM_Attack_01, MM_Death_Front_01",
            "MM_Fall_Loop, MM_Land, MM_Walk_Bwd, MM_Walk_L, MM_Run_Rt, MM_Run_Stop, MM_Attack_02, MM_Idle_Rifle",
            id="Unreal",
        ),
        pytest.param(
            "HumanoidIdle, HumanoidWalk, HumanoidRun, -, -",
            "HumanoidFall, HumanoidIdleJumpUp, HumanoidWalkTurn, HumanoidStandTurn, HumanoidCrouchIdle",
            id="Unity",
        ),
        pytest.param(
            "Rig|Idle|BaseLayer, Rig|Walk|BaseLayer, Rig|Run|BaseLayer, -, -", "Rig|Fall|BaseLayer", id="through FBX"
        ),
        pytest.param("DeathKnight_Idle, DeathKnight_Walk, DeathKnight_Run, -, -", "DeathKnight_Cast", id="a prefix"),
        pytest.param("idleloop, zombiewalk, runforward, -, -", "Grunt, Drunk, Soldier, runback", id="one word"),
        pytest.param("Stand, Walk, Walk, -, -", "Sit_Idle, Idle_Gun", id="no plain idle"),
        pytest.param("Walk, Walk, Walk, -, -", "Fall, Jump_Idle, Run_Back", id="nothing to stand in"),
    ],
)
def test_roles_go_to_the_plainest_clips(tmp_path, expected, others):
    wanted = [None if name == "-" else name for name in expected.split(", ")]
    found = roles(tmp_path, others.split(", ") + [name for name in wanted if name])
    assert [found.idle, found.walk, found.run, found.attack, found.die] == wanted


@pytest.mark.parametrize(
    ("fall", "die"), [(TOPPLE, "Fall"), (WAVE, None), ([moves(HIPS, [(0, 2, 0), (0, 0, 0)])], None)]
)
def test_a_fall_is_a_death_only_if_it_topples(tmp_path, fall, die):
    assert roles_of(biped(Idle=WAVE, Fall=fall).load(tmp_path)).die == die
