// Each grain is one point, whose square of pixels is ray-traced to a sphere.
import { ShaderMaterial, Vector2, Vector4 } from "three";

const vertexShader = `
uniform float blend, focalLength;
uniform vec4 cut;
attribute vec3 next, shade;
attribute float radius;
attribute vec4 turn;
flat varying vec3 centre, colour;
flat varying vec4 rotation;
flat varying vec2 sizes;
flat varying vec4 knife;

void main() {
  vec3 place = mix(position, next, blend);
  centre = (viewMatrix * vec4(place, 1.)).xyz;
  float pixels = max(radius * focalLength / -centre.z, radius > 0. ? 1. : 2.5);
  sizes = vec2(pixels * -centre.z / focalLength, pixels);
  colour = shade * shade;
  rotation = turn;
  // Off the axis a sphere is seen as an ellipse.
  gl_PointSize = 2. * pixels * dot(centre, centre) / (centre.z * centre.z) + 1.;
  // The cutting plane as the eye sees it, and the centre's height over it in radii.
  knife = vec4(mat3(viewMatrix) * cut.xyz, min(dot(cut, vec4(place, 1.)), 2. * sizes.x) / sizes.x);
  gl_Position = knife.w < -1. ? vec4(2., 2., 2., 1.) : projectionMatrix * vec4(centre, 1.);
}`;

const fragmentShader = `
uniform float focalLength, marking, opacity;
uniform vec2 viewport;
uniform mat4 projectionMatrix;
flat varying vec3 centre, colour;
flat varying vec4 rotation;
flat varying vec2 sizes;
flat varying vec4 knife;

void main() {
  vec3 ray = normalize(vec3(gl_FragCoord.xy - .5 * viewport, -focalLength));
  vec3 miss = (dot(centre, ray) * ray - centre) / sizes.x;
  float facing = 1. - dot(miss, miss);
  if (facing < 0.) discard;
  facing = sqrt(facing);
  vec3 normal = miss - facing * ray;
  // Where the near side is cut away, the ray goes on to the plane, if it meets that within the sphere.
  float lack = -knife.w - dot(knife.xyz, normal);
  float approach = dot(knife.xyz, ray);
  if (lack > 0. && lack >= 2. * facing * approach) discard;
  vec3 point = lack > 0. ? normal + lack / approach * ray : normal;
  vec4 clip = projectionMatrix * vec4(centre + sizes.x * point, 1.);
  gl_FragDepth = .5 + .5 * clip.z / clip.w;

  vec3 world = normal * mat3(viewMatrix);
  vec3 own = world + 2. * cross(rotation.xyz, cross(rotation.xyz, world) - rotation.w * world);
  float mark = own.x * own.y * own.z > 0. ? 1. - marking * smoothstep(3., 9., sizes.y) : 1.;
  vec3 lamp = normalize(vec3(-.4, .6, .7));
  float light = (.42 + .14 * world.z + .6 * max(0., dot(normal, lamp))) * mix(.55, 1., sqrt(facing));
  float shine = .22 * pow(max(0., dot(normal, normalize(lamp - ray))), 40.);
  float rim = smoothstep(1. - min(.3, 1.5 / sizes.y), 1., length(point));
  gl_FragColor = vec4(lack > 0. ? colour * mix(.9, .3, rim) : colour * mark * light + shine, opacity);
  #include <colorspace_fragment>
}`;

export function grainMaterial(): ShaderMaterial {
  const uniforms = {
    blend: { value: 0 },
    focalLength: { value: 1 },
    marking: { value: 0 },
    opacity: { value: 1 },
    cut: { value: new Vector4() },
    viewport: { value: new Vector2() },
  };
  return new ShaderMaterial({ uniforms, vertexShader, fragmentShader });
}
