"""Builds SDF text for tests."""


def tag(element, /, *content, **attributes):
    """A tuple in the content is a list of numbers."""
    text = "".join(" ".join(map(str, part)) if isinstance(part, tuple) else str(part) for part in content)
    return (
        f"<{element}"
        + "".join(f' {key}="{value}"' for key, value in attributes.items())
        + f">{text}</{element}>"
    )


def tags(name, **children):
    return tag(name, *(tag(key, value) for key, value in children.items()))


def pose(*numbers, **attributes):
    return tag("pose", numbers + (0,) * (6 - len(numbers)), **attributes)


def sphere(radius=0.1):
    return tags("sphere", radius=radius)


def box(*size):
    return tags("box", size=size or (0.2, 0.2, 0.2))


def collision(shape, *content, name="collision"):
    return tag("collision", tag("geometry", shape), *content, name=name)


def surface(mu=None, kp=None, torsion=None, bounce=None, **contact):
    friction = ("" if mu is None else tags("ode", mu=mu, mu2=mu)) + tags("torsional", **(torsion or {}))
    normal = [tag(key, value) for key, value in contact.items()] + [tags("ode", kp=kp) if kp else ""]
    return tag(
        "surface", tag("friction", friction), tag("contact", *normal), tags("bounce", **(bounce or {}))
    )


def inertial(mass, *content, **inertia):
    return tag("inertial", tag("mass", mass), tags("inertia", **inertia), *content)


def model(name, *content, **attributes):
    return tag("model", *content, name=name, **attributes)


def link(name, *content):
    return tag("link", *content, name=name)


def joint(kind, parent, child, *content, name="joint"):
    return tag("joint", tag("parent", parent), tag("child", child), *content, name=name, type=kind)


def ball(name, *content, skin="", mass=1):
    """A solid sphere of radius 0.1 m."""
    moments = dict.fromkeys(("ixx", "iyy", "izz"), 0.004 * mass)
    return model(name, link("link", inertial(mass, **moments), collision(sphere(), skin)), *content)


def include(uri, *content, **attributes):
    return tag("include", tag("uri", uri), *content, **attributes)


def start(linear=(0, 0, 0), angular=(0, 0, 0)):
    return tag(
        "plugin", tag("linear", linear), tag("angular", angular), filename="libInitialVelocityPlugin.so"
    )


def sdf(*content, version="1.9"):
    return tag("sdf", *content, version=version)


def world(*content, version="1.9"):
    """Each part of the content has a line of its own, from line 2 on."""
    return sdf('<world name="w">\n' + "\n".join(content) + "\n</world>", version=version)


GROUND = include("model://ground_plane")
STATIC = tag("static", "true")
