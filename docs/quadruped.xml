<!-- The robot of the manual's examples. It faces +X, and stands with every joint at 0. -->
<mujoco model="quadruped">
  <compiler angle="radian"/>
  <option timestep="0.004" integrator="implicitfast"/>

  <asset>
    <material name="shell_tint" rgba="0.95 0.95 0.93 1"/>
    <material name="frame" rgba="0.2 0.22 0.25 1"/>
    <material name="accent" rgba="1 0.5 0.1 1"/>
    <material name="rubber" rgba="0.08 0.08 0.09 1" specular="0"/>
    <material name="lamp" rgba="0.3 0.9 1 1" emission="1"/>
  </asset>

  <default>
    <joint axis="0 1 0" damping="0.5" armature="0.01"/>
    <geom material="frame" density="600" conaffinity="0"/>
    <position kp="90" kv="1.5" forcerange="-30 30"/>
    <default class="roll"><joint axis="1 0 0" range="-0.6 0.6"/></default>
    <default class="swing"><joint range="-1.5 1.5"/></default>
    <default class="knee"><joint range="-1.3 1"/></default>
    <default class="motor"><geom type="cylinder" size="0.046 0.025" zaxis="0 1 0"/></default>
    <default class="cap"><geom type="cylinder" size="0.036 0.028" zaxis="0 1 0" material="accent"/></default>
    <default class="thigh"><geom type="capsule" size="0.023" fromto="0 0 0 -0.11 0 -0.15" material="shell_tint"/></default>
    <default class="kneecap"><geom type="cylinder" size="0.026 0.026" zaxis="0 1 0"/></default>
    <default class="shin"><geom type="capsule" size="0.013" fromto="0 0 0 0.11 0 -0.16"/></default>
    <default class="foot"><geom size="0.025" pos="0.11 0 -0.16" material="rubber"/></default>
  </default>

  <worldbody>
    <geom name="floor" type="plane" size="0 0 1" conaffinity="1"/>
    <body name="trunk" pos="0 0 0.345">
      <freejoint/>
      <geom type="box" size="0.23 0.07 0.04" pos="0 0 -0.012"/>
      <geom type="capsule" size="0.078" fromto="-0.19 0 0.02 0.19 0 0.02" material="shell_tint"/>
      <geom type="box" size="0.085 0.036 0.012" pos="-0.05 0 0.095" material="accent"/>
      <geom type="capsule" size="0.006" fromto="-0.24 0 0.06 -0.31 0 0.17"/>
      <geom size="0.013" pos="-0.31 0 0.17" material="accent"/>
      <body name="head" pos="0.28 0 0.075">
        <geom type="ellipsoid" size="0.08 0.072 0.056" material="shell_tint" density="200"/>
        <geom type="capsule" size="0.033" fromto="0.05 -0.025 0.003 0.05 0.025 0.003" material="rubber"/>
        <geom size="0.012" pos="0.076 0.025 0.007" material="lamp"/>
        <geom size="0.012" pos="0.076 -0.025 0.007" material="lamp"/>
      </body>

      <body name="front_left_hip" pos="0.2 0.075 -0.01">
        <joint name="front_left_roll" class="roll"/>
        <geom class="motor" pos="0 0.025 0"/>
        <body name="front_left_thigh" pos="0 0.062 0">
          <joint name="front_left_swing" class="swing"/>
          <geom class="cap"/>
          <geom class="thigh"/>
          <body name="front_left_shin" pos="-0.11 0 -0.15">
            <joint name="front_left_knee" class="knee"/>
            <geom class="kneecap"/>
            <geom class="shin"/>
            <geom class="foot"/>
          </body>
        </body>
      </body>

      <body name="front_right_hip" pos="0.2 -0.075 -0.01">
        <joint name="front_right_roll" class="roll"/>
        <geom class="motor" pos="0 -0.025 0"/>
        <body name="front_right_thigh" pos="0 -0.062 0">
          <joint name="front_right_swing" class="swing"/>
          <geom class="cap"/>
          <geom class="thigh"/>
          <body name="front_right_shin" pos="-0.11 0 -0.15">
            <joint name="front_right_knee" class="knee"/>
            <geom class="kneecap"/>
            <geom class="shin"/>
            <geom class="foot"/>
          </body>
        </body>
      </body>

      <body name="hind_left_hip" pos="-0.2 0.075 -0.01">
        <joint name="hind_left_roll" class="roll"/>
        <geom class="motor" pos="0 0.025 0"/>
        <body name="hind_left_thigh" pos="0 0.062 0">
          <joint name="hind_left_swing" class="swing"/>
          <geom class="cap"/>
          <geom class="thigh"/>
          <body name="hind_left_shin" pos="-0.11 0 -0.15">
            <joint name="hind_left_knee" class="knee"/>
            <geom class="kneecap"/>
            <geom class="shin"/>
            <geom class="foot"/>
          </body>
        </body>
      </body>

      <body name="hind_right_hip" pos="-0.2 -0.075 -0.01">
        <joint name="hind_right_roll" class="roll"/>
        <geom class="motor" pos="0 -0.025 0"/>
        <body name="hind_right_thigh" pos="0 -0.062 0">
          <joint name="hind_right_swing" class="swing"/>
          <geom class="cap"/>
          <geom class="thigh"/>
          <body name="hind_right_shin" pos="-0.11 0 -0.15">
            <joint name="hind_right_knee" class="knee"/>
            <geom class="kneecap"/>
            <geom class="shin"/>
            <geom class="foot"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>

  <actuator>
    <position joint="front_left_roll"/>
    <position joint="front_left_swing"/>
    <position joint="front_left_knee"/>
    <position joint="front_right_roll"/>
    <position joint="front_right_swing"/>
    <position joint="front_right_knee"/>
    <position joint="hind_left_roll"/>
    <position joint="hind_left_swing"/>
    <position joint="hind_left_knee"/>
    <position joint="hind_right_roll"/>
    <position joint="hind_right_swing"/>
    <position joint="hind_right_knee"/>
  </actuator>
</mujoco>
