float stripes(vec3 position, float count) {
	return step(0.5, fract(position.x * count));
}
