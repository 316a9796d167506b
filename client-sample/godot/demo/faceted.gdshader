// A level's mesh has no normals, and is solid from both sides.
shader_type spatial;
render_mode cull_disabled;

uniform vec3 colour : source_color;

void fragment() {
	vec3 normal = normalize(cross(dFdx(VERTEX), dFdy(VERTEX)));
	NORMAL = faceforward(normal, VERTEX, normal);
	ALBEDO = colour;
}
