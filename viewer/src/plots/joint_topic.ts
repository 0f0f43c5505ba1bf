import { type JointQuantity, jointsOf, unitOf } from "../data/joints";
import { column, type Topic, vector } from "./quantity";

const REACTIONS = [
  vector("Reaction force", "N", "joints", "f"),
  vector("Reaction torque", "N m", "joints", "t"),
];

export const JOINT_TOPIC: Topic = {
  title: "Joint",
  subjects: ({ scene }) => jointsOf(scene).map(({ name }) => name),
  quantities: ({ scene }, subject) => {
    const joint = jointsOf(scene).find(({ name }) => name === subject);
    if (!joint || joint.type === "fixed") return REACTIONS;
    const own = (label: string, name: JointQuantity) => column(label, unitOf(joint, name), "joints", name);
    const ofMotor = joint.motor ? [own("Effort", "effort")] : [];
    return [own("Position", "position"), own("Speed", "speed"), ...ofMotor, ...REACTIONS];
  },
};
