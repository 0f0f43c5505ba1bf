import { MeshLambertMaterial, Vector3 } from "three";

const RULING = `
  vec3 lines = abs(fract(own / spacing + .5) - .5) * spacing / max(fwidth(own), 1e-6 * spacing);
  // Lines that lie along a face, or crowd together, would only darken it.
  vec3 strength = (1. - min(lines, 1.)) * (1. - smoothstep(.1, .4, fwidth(own) / spacing));
  strength *= step(abs(normalize(ownNormal)), limit);
  diffuseColor.rgb *= 1. - .24 * max(strength.x, max(strength.y, strength.z));
  if (reach > 0.) diffuseColor.a *= 1. - smoothstep(.3 * reach, reach, length(local));
`;

/** A matt surface with lines that are fixed in it, and so show its size and its motion. */
export class RuledMaterial extends MeshLambertMaterial {
  /** Between the lines across each of the shape's axes. */
  readonly spacing = new Vector3();
  readonly shift = new Vector3();
  /** Lines across an axis are left out where the normal has more than this along it. */
  readonly limit = new Vector3(0.98, 0.98, 0.98);
  /** If above 0, the distance from the middle at which the surface has faded away. */
  reach = 0;

  override onBeforeCompile: MeshLambertMaterial["onBeforeCompile"] = (shader) => {
    const { spacing, shift, limit, reach } = this;
    for (const [name, value] of Object.entries({ spacing, shift, limit, reach }))
      shader.uniforms[name] = { value };
    const shared =
      "uniform vec3 spacing, shift, limit; uniform float reach; varying vec3 local, ownNormal;\n";
    shader.vertexShader =
      shared +
      shader.vertexShader.replace("#include <begin_vertex>", "$&\nlocal = position; ownNormal = normal;");
    shader.fragmentShader =
      shared +
      shader.fragmentShader.replace("#include <color_fragment>", `$&\nvec3 own = local + shift;${RULING}`);
  };
}
