// Sky varyings.
VARYING vec3 ray;
VARYING vec3 sunward_ray; // `ray`, rotated so that z points at the sun
VARYING vec3 atmosphere;
VARYING float clearness; // 0 where cave or underwater fog hides the sky
VARYING vec3 cloud_top, cloud_base;
VARYING vec2 cloud_light; // direction of the clouds' bright sides
flat VARYING vec3 sunlight;
flat VARYING float drift;
flat VARYING float sharpness; // pixels per radian
