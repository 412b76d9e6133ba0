"""Humanoid skeletons in the common naming schemes, each with the hierarchy that its tool gives it.

A line is a chain: a parent, then each bone's child. `name=role` is a bone that should be given that role, and it lies
at that role's joint. `name@place` is any other bone; `a+b` is halfway between two places. A line with `*` is there for
each side, and a bone that starts with `~` moves no mesh and has no keys.
"""

from typing import NamedTuple


class Bone(NamedTuple):
    name: str
    parent: int
    place: str
    side: int  # 1 on the left, -1 on the right
    role: str
    used: bool


def bones_of(text, sides=("L", "R"), prefix=""):
    bones, index = [], {"": -1}
    for line in filter(None, map(str.strip, text.splitlines())):
        for mark, side, word in zip(sides, (1, -1), ("left ", "right "), strict=True) if "*" in line else [("", 1, "")]:
            first, *rest = (part.strip() for part in line.split(">"))
            parent = index[first.replace("*", mark)]
            for entry in rest:
                name, _, place = entry.replace("=", "@").partition("@")
                role = word * ("*" in name) + place if "=" in entry else ""
                used, name = name[0] != "~", name.lstrip("~").replace("*", mark)
                bones.append(Bone(prefix + name, parent, place, side, role, used))
                parent = index[name] = len(bones) - 1
    return bones


def nameless(bones):
    return [bone._replace(name=f"Bone.{index:03}") for index, bone in enumerate(bones)]


def with_extra(bones, role, text):
    """More bones, in lines that start with ">". They hang from the bone that has a role."""
    holder = [bone.role for bone in bones].index(role)
    return bones + [b._replace(parent=holder if b.parent < 0 else b.parent + len(bones)) for b in bones_of(text)]


def _fingers(hand, pattern, names, numbers=(1, 2, 3)):
    """`pattern` takes a finger's name and a joint's number."""
    return "".join(
        f"\n{hand}" + "".join(f" > {pattern.format(name, n)}={finger} {k}" for k, n in enumerate(numbers, 1))
        for name, finger in zip(names.split(), ("thumb", "index", "middle", "ring", "little"), strict=True)
    )


_WORDS = ("Left", "Right")
_MIXAMO = """
    > ~Armature@floor > Hips=hips > Spine@waist > Spine1@ribs > Spine2=chest > Neck@neck > Head=head
    Head > ~HeadTop_End@crown
    Spine2 > *Shoulder=clavicle > *Arm=upper arm > *ForeArm=forearm > *Hand=hand
    Hips > *UpLeg=thigh > *Leg=shin > *Foot=foot > *ToeBase=toes > ~*Toe_End@toe tip
""" + _fingers("*Hand", "*Hand{}{}", "Thumb Index Middle Ring Pinky")
_VROID = """
    > ~Root@floor > C_Hips=hips > C_Spine@waist > C_Chest@ribs > C_UpperChest=chest > C_Neck@neck > C_Head=head
    C_Head > Adj_*_FaceEye@eye
    C_UpperChest > Sec_*_Bust1@breast
    C_UpperChest > *_Shoulder=clavicle > *_UpperArm=upper arm > *_LowerArm=forearm > *_Hand=hand
    C_Hips > *_UpperLeg=thigh > *_LowerLeg=shin > *_Foot=foot > *_ToeBase=toes
    *_UpperLeg > Sec_*_SkirtFront0@thigh+shin
""" + _fingers("*_Hand", "*_{}{}", "Thumb Index Middle Ring Little")
_VRM = """
    > hips=hips > spine@waist > chest@ribs > upperChest=chest > neck@neck > head=head
    head > *Eye@eye
    upperChest > *Shoulder=clavicle > *UpperArm=upper arm > *LowerArm=forearm > *Hand=hand
    hips > *UpperLeg=thigh > *LowerLeg=shin > *Foot=foot > *Toes=toes
    *Hand > *ThumbMetacarpal=thumb 1 > *ThumbProximal=thumb 2 > *ThumbDistal=thumb 3
    *Hand > *IndexProximal=index 1 > *IndexIntermediate=index 2 > *IndexDistal=index 3
"""
_METARIG = """
    > spine=hips > spine.001@waist > spine.002@ribs > spine.003=chest > spine.004@neck > spine.005@neck+head
    spine.005 > spine.006=head > face@head > nose@nose
    face > eye.*@eye
    spine.003 > breast.*@breast
    spine.003 > shoulder.*=clavicle > upper_arm.*=upper arm > forearm.*=forearm > hand.*=hand
    hand.* > palm.01.*@hand+index 1 > f_index.01.*=index 1 > f_index.02.*=index 2 > f_index.03.*=index 3
    palm.01.* > thumb.01.*=thumb 1 > thumb.02.*=thumb 2 > thumb.03.*=thumb 3
    hand.* > palm.02.*@hand+middle 1 > f_middle.01.*=middle 1 > f_middle.02.*=middle 2 > f_middle.03.*=middle 3
    spine > pelvis.*@hips
    spine > thigh.*=thigh > shin.*=shin > foot.*=foot > toe.*=toes
    foot.* > heel.02.*@heel
"""
_DEF_SPINE = """
    > ~root@floor > DEF-spine=hips > DEF-spine.001@waist > DEF-spine.002@ribs > DEF-spine.003=chest
    DEF-spine.003 > DEF-spine.004@neck > DEF-spine.005@neck+head > DEF-spine.006=head
"""
_DEF_LIMBS = """
    DEF-upper_arm.* > DEF-upper_arm.*.001@upper arm+forearm > DEF-forearm.*=forearm > DEF-forearm.*.001@forearm+hand
    DEF-forearm.*.001 > DEF-hand.*=hand
    DEF-thigh.* > DEF-thigh.*.001@thigh+shin > DEF-shin.*=shin > DEF-shin.*.001@shin+foot > DEF-foot.*=foot
    DEF-foot.* > DEF-toe.*=toes
"""
_RIGIFY_DEF = f"""{_DEF_SPINE}
    DEF-spine.003 > DEF-shoulder.*=clavicle > DEF-upper_arm.*=upper arm
    DEF-spine > DEF-pelvis.*@hips
    DEF-spine > DEF-thigh.*=thigh
{_DEF_LIMBS}"""
_RIGIFY_FULL = f"""{_DEF_SPINE}
    root > ~MCH-torso.parent@hips > ~torso@hips > ~hips@ribs
    torso > ~chest@ribs
    torso > ~MCH-spine.001@ribs > ~spine_fk.001@ribs > ~MCH-spine@waist > ~spine_fk@waist > ~tweak_spine@hips
    tweak_spine > ~ORG-spine@hips
    ORG-spine > ~ORG-thigh.*@thigh > ~ORG-shin.*@shin > ~ORG-foot.*@foot > ~ORG-toe.*@toes
    ORG-spine > ~thigh_parent.*@thigh > ~thigh_fk.*@thigh > ~shin_fk.*@shin > ~foot_fk.*@foot
    ORG-spine > DEF-pelvis.*@hips
    ORG-spine > DEF-thigh.*=thigh
    torso > ~MCH-spine.002@ribs > ~spine_fk.002@ribs > ~MCH-spine.003@chest > ~spine_fk.003@chest
    spine_fk.003 > ~MCH-ROT-neck@neck > ~neck@neck > ~MCH-ROT-head@head > ~head@head > ~ORG-spine.006@head
    spine_fk.003 > ~tweak_spine.003@chest > ~ORG-spine.003@chest
    ORG-spine.003 > ~shoulder.*@clavicle > ~ORG-shoulder.*@clavicle > DEF-shoulder.*=clavicle
    ORG-shoulder.* > ~ORG-upper_arm.*@upper arm > ~ORG-forearm.*@forearm > ~ORG-hand.*@hand
    ORG-shoulder.* > DEF-upper_arm.*=upper arm
    root > ~MCH-hand_ik.parent.*@hand > ~hand_ik.*@hand
    root > ~MCH-foot_ik.parent.*@foot > ~foot_ik.*@foot
{_DEF_LIMBS}"""
_UNREAL_LIMBS = """
    pelvis > thigh_*=thigh > thigh_twist_01_*@thigh+shin
    thigh_* > calf_*=shin > calf_twist_01_*@shin+foot
    calf_* > foot_*=foot > ball_*=toes
    clavicle_* > upperarm_*=upper arm > upperarm_twist_01_*@upper arm
    upperarm_* > lowerarm_*=forearm > lowerarm_twist_01_*@forearm+hand
    lowerarm_* > hand_*=hand
    root > ik_foot_root@floor
    ik_foot_root > ik_foot_*@foot
    root > ik_hand_root@floor > ik_hand_gun@hand
    ik_hand_gun > ik_hand_*@hand
"""
_UNREAL_4 = f"""
    > root@floor > pelvis=hips > spine_01@waist > spine_02@ribs > spine_03=chest > neck_01@neck > head=head
    spine_03 > clavicle_*=clavicle
{_UNREAL_LIMBS}""" + _fingers("hand_*", "{}_0{}_*", "thumb index middle ring pinky")
_UNREAL_5 = f"""
    > root@floor > pelvis=hips > spine_01@hips+waist > spine_02@waist > spine_03@ribs > spine_04@ribs+chest
    spine_04 > spine_05=chest > neck_01@neck > neck_02@neck+head > head=head
    spine_05 > clavicle_*=clavicle > clavicle_scap_*@clavicle+upper arm
{_UNREAL_LIMBS}
    upperarm_twist_01_* > upperarm_bicep_*@upper arm+forearm
    calf_* > calf_correctiveRoot_*@shin > calf_knee_*@kneecap
    foot_* > ankle_bck_*@heel
    hand_* > wrist_inner_*@hand
    hand_* > thumb_01_*=thumb 1 > thumb_02_*=thumb 2 > thumb_03_*=thumb 3
    hand_* > index_metacarpal_*@hand+index 1 > index_01_*=index 1 > index_02_*=index 2 > index_03_*=index 3
"""
_CMU = """
    > Hips=hips > LowerBack@hips > Spine@waist+ribs > Spine1=chest > Neck@chest > Neck1@neck > Head=head > ~end@crown
    Hips > *HipJoint@hips > *UpLeg=thigh > *Leg=shin > *Foot=foot > *ToeBase=toes > ~*ToeBase end@toe tip
    Spine1 > *Shoulder@chest > *Arm=upper arm > *ForeArm=forearm > *Hand=hand > *FingerBase@hand
    *FingerBase > *HandIndex1@index 1 > ~*HandIndex1 end@index 2
    *Hand > *Thumb@hand > ~*Thumb end@thumb 2
"""
_ASF = """
    > root=hips > lowerback@hips > upperback@waist+ribs > thorax=chest > lowerneck@chest+neck > upperneck@neck
    upperneck > head=head > ~head end@crown
    root > *hipjoint@hips > *femur=thigh > *tibia=shin > *foot=foot > *toes=toes > ~*toes end@toe tip
    thorax > *clavicle=clavicle > *humerus=upper arm > *radius=forearm > *wrist=hand > *hand@hand+index 1
    *hand > *fingers@index 1 > ~*fingers end@index 2
    *wrist > *thumb@hand+index 1 > ~*thumb end@thumb 3
"""
_BIPED = """
    > ~COM@hips > Pelvis=hips > Spine@waist > Spine1@ribs > Spine2=chest > Neck@neck > Head=head > ~HeadNub@crown
    COM > ~Footsteps@floor
    Spine > * Thigh=thigh > * Calf=shin > * Foot=foot > * Toe0=toes > ~* Toe0Nub@toe tip
    Neck > * Clavicle=clavicle > * UpperArm=upper arm > * ForeTwist@forearm > * ForeTwist1@forearm+hand
    * UpperArm > * Forearm=forearm > * Hand=hand
""" + _fingers("* Hand", "* Finger{}{}", "0 1 2 3 4", ("", 1, 2))
_CHARACTER_CREATOR = """
    > ~BoneRoot@floor > Hip=hips > Waist@waist > Spine01@ribs > Spine02=chest > NeckTwist01@neck
    NeckTwist01 > NeckTwist02@neck+head > Head=head > FacialBone@head > JawRoot@nose
    FacialBone > *_Eye@eye
    Hip > Pelvis@hips
    Pelvis > *_Thigh=thigh > *_ThighTwist01@thigh > *_ThighTwist02@thigh+shin
    *_Thigh > *_Calf=shin > *_KneeShareBone@shin
    *_Calf > *_Foot=foot > *_ToeBaseShareBone@toes
    *_Foot > *_ToeBase=toes > *_MidToe1@toe tip
    Spine02 > *_Clavicle=clavicle > *_Upperarm=upper arm > *_UpperarmTwist01@upper arm
    *_Upperarm > *_Forearm=forearm > *_ElbowShareBone@forearm
    *_Forearm > *_Hand=hand
""" + _fingers("*_Hand", "*_{}{}", "Thumb Index Mid Ring Pinky")
_SMPL = """
    > Pelvis=hips > Spine1@waist > Spine2@ribs > Spine3=chest > Neck@neck > Head=head
    Pelvis > *_Hip=thigh > *_Knee=shin > *_Ankle=foot > *_Foot=toes
    Spine3 > *_Collar=clavicle > *_Shoulder=upper arm > *_Elbow=forearm > *_Wrist=hand > *_Hand@middle 1
"""
_POSER = """
    > hip=hips > abdomen@waist > chest=chest > neck@neck > head=head
    head > *Eye@eye
    chest > *Collar=clavicle > *Shldr=upper arm > *ForeArm=forearm > *Hand=hand
    hip > *Buttock@hips+thigh > *Thigh=thigh > *Shin=shin > *Foot=foot > *Toe=toes
""" + _fingers("*Hand", "*{}{}", "Thumb Index Mid Ring Pinky")
_GENESIS = """
    > hip=hips > abdomenLower@hips+waist > abdomenUpper@waist > chestLower@ribs > chestUpper=chest > neckLower@neck
    neckLower > neckUpper@neck+head > head=head
    hip > pelvis@hips+waist
    pelvis > *ThighBend=thigh > *ThighTwist@thigh+shin > *Shin=shin > *Foot=foot > *Metatarsals@foot+toes > *Toe=toes
    chestUpper > *Collar=clavicle > *ShldrBend=upper arm > *ShldrTwist@upper arm+forearm > *ForearmBend=forearm
    *ForearmBend > *ForearmTwist@forearm+hand > *Hand=hand > *Thumb1=thumb 1 > *Thumb2=thumb 2 > *Thumb3=thumb 3
    *Hand > *Carpal1@hand+index 1 > *Index1=index 1 > *Index2=index 2 > *Index3=index 3
"""
_XSENS_BVH = """
    > Hips=hips > Chest@waist > Chest2@ribs > Chest3@ribs+chest > Chest4=chest > Neck@neck > Head=head > ~end@crown
    Chest4 > *Collar=clavicle > *Shoulder=upper arm > *Elbow=forearm > *Wrist=hand > ~*Wrist end@middle 3
    Hips > *Hip=thigh > *Knee=shin > *Ankle=foot > *Toe=toes > ~*Toe end@toe tip
"""
_XSENS = """
    > Pelvis=hips > L5@waist > L3@ribs > T12@ribs+chest > T8=chest > Neck@neck > Head=head
    T8 > *Shoulder=clavicle > *UpperArm=upper arm > *ForeArm=forearm > *Hand=hand
    Pelvis > *UpperLeg=thigh > *LowerLeg=shin > *Foot=foot > *Toe=toes
"""
_MAKEHUMAN = """
    > root=hips > spine05@hips+waist > spine04@waist > spine02@ribs > spine01=chest > neck01@neck > head=head
    root > pelvis.*@hips > upperleg01.*=thigh > upperleg02.*@thigh+shin > lowerleg01.*=shin > lowerleg02.*@shin+foot
    lowerleg02.* > foot.*=foot > toe1-1.*=toes
    spine01 > clavicle.*=clavicle > shoulder01.*@clavicle+upper arm > upperarm01.*=upper arm
    upperarm01.* > upperarm02.*@upper arm+forearm > lowerarm01.*=forearm > lowerarm02.*@forearm+hand > wrist.*=hand
""" + _fingers("wrist.*", "finger{}-{}.*", "1 2 3 4 5")
_MAKEHUMAN_BVH = """
    > Root=hips > Spine1@waist > Spine2@ribs > Spine3=chest > Neck@neck > Head=head > ~Head end@crown
    Spine3 > __Clavicle_*@neck > Clavicle_*=clavicle > UpArm_*=upper arm > LoArm_*=forearm > Hand_*=hand
    Root > Hips@hips
    Hips > __UpLeg_*@hips > UpLeg_*=thigh > LoLeg_*=shin > Foot_*=foot > Toe_*=toes
"""
_MMD = """
    > ~全ての親@floor > ~センター@floor+hips > ~腰=hips > 上半身@waist > 上半身2=chest > 首@neck > 頭=head
    上半身2 > ~*肩P@clavicle > *肩=clavicle > ~*肩C@upper arm > *腕=upper arm > *腕捩@upper arm+forearm > *ひじ=forearm
    *ひじ > *手捩@forearm+hand > *手首=hand
    腰 > 下半身@waist
    下半身 > ~*足@thigh > ~*ひざ@shin > ~*足首@foot > ~*つま先@toe tip
    下半身 > *足D=thigh > *ひざD=shin > *足首D=foot > *足先EX=toes
    全ての親 > ~*足\uff29\uff2b@foot > ~*つま先\uff29\uff2b@toe tip
""" + _fingers("*手首", "*{}{}", "親指 人指 中指 薬指 小指", "\uff11\uff12\uff13")
_QUATERNIUS = """
    > ~Bone@floor > Body=hips > Hips@hips+waist > Abdomen@waist > Torso=chest > Neck@neck > Head=head > ~Head_end@crown
    Torso > Shoulder.*=clavicle > UpperArm.*=upper arm > LowerArm.*=forearm > Palm.*=hand > Fingers.*@middle 1
    Body > UpperLeg.*=thigh > LowerLeg.*=shin > ~LowerLeg.*_end@foot
    Bone > Foot.*=foot > ~Foot.*_end@toes
    Bone > ~PoleTarget.*@kneecap
"""
_OURS = """
    > pelvis=hips > chest=chest > head=head
    chest > *_shoulder=upper arm > *_elbow=forearm > *_wrist=hand
    pelvis > *_hip=thigh > *_knee=shin > *_ankle=foot
"""

SKELETONS = {
    "mixamo": bones_of(_MIXAMO, _WORDS, "mixamorig:"),
    "mixamo numbered": bones_of(_MIXAMO, _WORDS, "mixamorig1:"),
    "mixamo glued": bones_of(_MIXAMO, _WORDS, "mixamorig"),
    "mixamo bare": bones_of(_MIXAMO, _WORDS),
    "vroid": bones_of(_VROID, prefix="J_Bip_"),
    "vrm": bones_of(_VRM, ("left", "right")),
    "rigify metarig": bones_of(_METARIG),
    "rigify def": bones_of(_RIGIFY_DEF),
    "rigify full": bones_of(_RIGIFY_FULL),
    "unreal 4": bones_of(_UNREAL_4, "lr"),
    "unreal 5": bones_of(_UNREAL_5, "lr"),
    "cmu": bones_of(_CMU, _WORDS),
    "asf": bones_of(_ASF, "lr"),
    "biped": bones_of(_BIPED, prefix="Bip01 "),
    "character creator": bones_of(_CHARACTER_CREATOR, prefix="CC_Base_"),
    "smpl": bones_of(_SMPL, prefix="m_avg_"),
    "poser": bones_of(_POSER, "lr"),
    "genesis": bones_of(_GENESIS, "lr"),
    "xsens bvh": bones_of(_XSENS_BVH, _WORDS),
    "xsens": bones_of(_XSENS, _WORDS),
    "makehuman": bones_of(_MAKEHUMAN),
    "makehuman bvh": bones_of(_MAKEHUMAN_BVH),
    "mmd": bones_of(_MMD, "左右"),
    "quaternius": bones_of(_QUATERNIUS),
    "ours": bones_of(_OURS, ("left", "right")),
}
# The role that each hangs from, and its bones.
EXTRAS = {
    "tail": ("hips", "> a@hips+tail > b@tail > c@tail+tail tip > d@tail tip"),
    "cape": ("chest", "> a*@cape > b*@cape+cape middle > c*@cape middle > d*@cape middle+cape hem > e*@cape hem"),
    "wings": ("chest", "> a*@wing > b*@wing bend > c*@wing bend+wing tip > d*@wing tip"),
    "skirt": ("hips", "> a*@skirt > b*@skirt+skirt hem > c*@skirt hem"),
    "plaits": ("head", "> a*@plait > b*@plait+plait tip > c*@plait tip"),
    "sword": ("left hand", "> a@hand+index 1 > b@sword tip"),
    "shield": ("left forearm", "> a@forearm+hand > b@sword tip"),
}
