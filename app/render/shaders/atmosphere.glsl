// The atmosphere's colour, shared by the sky and the fog.

vec3 get_horizon_colour(vec3 direction) {
    float sunward = dot(direction, sun_direction) * 0.5 + 0.5;
    sunward *= sunward;
    // Below the horizon the glow fades and the colour darkens, to avoid a flat colour.
    float below = saturate(-direction.y * 1.6);
    return mix(mix(horizon, glow, sunward * sunward * (1.0 - below)), zenith, below * 0.35);
}

// `height` is a direction's y.
vec3 get_sky_gradient(float height, vec3 at_horizon) {
    float square = height * height;
    return mix(at_horizon, zenith, 1.12 * square / (square + 0.08 * height + 0.04));
}

vec3 get_sunlight_colour() {
    float risen = saturate(sun_direction.y * 8.0 + 1.0), high = saturate(sun_direction.y * 3.0);
    return risen * mix(vec3(1, 0.62, 0.25), vec3(1, 0.96, 0.8), high);
}

vec3 get_sun_glare(vec3 direction) {
    return get_sunlight_colour() / (1.0 + (1.0 - dot(direction, sun_direction)) * 14.0);
}

// The sky's colour without the sun, clouds or stars.
vec3 get_atmosphere_colour(vec3 direction) {
    return get_sky_gradient(saturate(direction.y), get_horizon_colour(direction)) +
           get_sun_glare(direction) * 0.16 * saturate(direction.y * 8.0);
}
