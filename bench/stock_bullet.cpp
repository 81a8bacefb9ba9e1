#include "stock_bullet.h"

#include <btBulletDynamicsCommon.h>

#include <memory>
#include <vector>

namespace {

btVector3 to_bullet(odori_vec3 v) {
    return {v.x, v.y, v.z};
}

odori_vec3 from_bullet(const btVector3 &v) {
    return {v.x(), v.y(), v.z()};
}

btTransform to_bullet(const odori_transform &t) {
    return btTransform(btQuaternion(t.rotation.x, t.rotation.y, t.rotation.z, t.rotation.w),
                       to_bullet(t.position));
}

btTransform placed(odori_vec3 position, odori_vec3 angles) {
    return btTransform(btQuaternion(angles.y, angles.x, angles.z), to_bullet(position));
}

std::unique_ptr<btCollisionShape> make_shape(odori_shape shape, odori_vec3 size) {
    if (shape == ODORI_SHAPE_SPHERE) {
        return std::make_unique<btSphereShape>(size.x);
    }
    if (shape == ODORI_SHAPE_BOX) {
        return std::make_unique<btBoxShape>(to_bullet(size));
    }
    return std::make_unique<btCapsuleShape>(size.x, size.y);
}

struct Body {
    std::unique_ptr<btCollisionShape> shape;
    std::unique_ptr<btDefaultMotionState> state;
    std::unique_ptr<btRigidBody> body;
};

Body make_body(std::unique_ptr<btCollisionShape> shape, const btTransform &pose, float mass) {
    Body made{std::move(shape), std::make_unique<btDefaultMotionState>(pose), nullptr};
    btVector3 inertia(0, 0, 0);
    if (mass > 0) {
        made.shape->calculateLocalInertia(mass, inertia);
    }
    made.body = std::make_unique<btRigidBody>(mass, made.state.get(), made.shape.get(), inertia);
    made.body->setActivationState(DISABLE_DEACTIVATION);
    return made;
}

Body make_ground() {
    return make_body(std::make_unique<btStaticPlaneShape>(btVector3(0, 1, 0), 0),
                     btTransform::getIdentity(), 0);
}

} // namespace

// The world comes last, so that it is destroyed while its bodies still exist.
struct BulletWorld {
    std::vector<Body> bodies;
    std::vector<std::unique_ptr<btGeneric6DofSpringConstraint>> joints;
    Body ground = make_ground();
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};
};

static void add_joint(BulletWorld &world, const odori_joint &joint) {
    btRigidBody &a = *world.bodies[static_cast<size_t>(joint.body_a)].body;
    btRigidBody &b = *world.bodies[static_cast<size_t>(joint.body_b)].body;
    btTransform frame = placed(joint.position, joint.angles);
    auto made = std::make_unique<btGeneric6DofSpringConstraint>(
        a, b, a.getWorldTransform().inverse() * frame, b.getWorldTransform().inverse() * frame,
        true);
    made->setLinearLowerLimit(to_bullet(joint.linear_min));
    made->setLinearUpperLimit(to_bullet(joint.linear_max));
    made->setAngularLowerLimit(to_bullet(joint.angular_min));
    made->setAngularUpperLimit(to_bullet(joint.angular_max));
    for (int axis = 0; axis < 6; axis++) {
        float stiffness =
            to_bullet(axis < 3 ? joint.linear_spring : joint.angular_spring)[axis % 3];
        made->enableSpring(axis, stiffness > 0);
        made->setStiffness(axis, stiffness);
    }
    made->setEquilibriumPoint();
    world.world.addConstraint(made.get());
    world.joints.push_back(std::move(made));
}

BulletWorld *bullet_create(const odori_model *model) {
    auto *world = new BulletWorld;
    world->world.setGravity({0, -98, 0});
    world->ground.body->setRestitution(0.88F);
    world->world.addRigidBody(world->ground.body.get(), 0x8000, 0xFFFF);
    for (int32_t i = 0; i < model->body_count; i++) {
        const odori_body &def = model->bodies[i];
        float mass = def.mode == ODORI_BODY_FOLLOWS_BONE ? 0 : def.mass;
        world->bodies.push_back(
            make_body(make_shape(def.shape, def.size), placed(def.position, def.angles), mass));
        btRigidBody &body = *world->bodies.back().body;
        body.setDamping(def.linear_damping, def.angular_damping);
        body.setRestitution(def.restitution);
        body.setFriction(def.friction);
        if (mass <= 0) {
            body.setCollisionFlags(body.getCollisionFlags() |
                                   btCollisionObject::CF_KINEMATIC_OBJECT);
        }
        world->world.addRigidBody(&body, 1 << def.group, static_cast<int>(def.mask));
    }
    for (int32_t i = 0; i < model->joint_count; i++) {
        const odori_joint &joint = model->joints[i];
        if (joint.body_a != ODORI_NONE && joint.body_b != ODORI_NONE &&
            joint.body_a != joint.body_b) {
            add_joint(*world, joint);
        }
    }
    return world;
}

void bullet_destroy(BulletWorld *world) {
    delete world;
}

void bullet_step(BulletWorld *world, const odori_transform *poses) {
    for (size_t i = 0; i < world->bodies.size(); i++) {
        if (world->bodies[i].body->isKinematicObject()) {
            world->bodies[i].state->setWorldTransform(to_bullet(poses[i]));
        }
    }
    world->world.stepSimulation(1.0F / 60, 0);
}

int bullet_collide(const BulletShape *a, const BulletShape *b, BulletPoint *points) {
    Body bodies[2];
    const BulletShape *shapes[] = {a, b};
    for (int i = 0; i < 2; i++) {
        const BulletShape *shape = shapes[i];
        bodies[i] =
            shape ? make_body(make_shape(shape->shape, shape->size), to_bullet(shape->pose), 1)
                  : make_ground();
        if (shape && shape->shape == ODORI_SHAPE_BOX) {
            bodies[i].shape->setMargin(0.04F); // 3.24 would shrink it for small boxes
        }
    }
    static btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broadphase;
    btCollisionWorld world(&dispatcher, &broadphase, &configuration);
    world.addCollisionObject(bodies[0].body.get());
    world.addCollisionObject(bodies[1].body.get());
    world.performDiscreteCollisionDetection();
    const btPersistentManifold *manifold =
        dispatcher.getNumManifolds() > 0 ? dispatcher.getManifoldByIndexInternal(0) : nullptr;
    int count = manifold ? manifold->getNumContacts() : 0;
    for (int i = 0; i < count; i++) {
        const btManifoldPoint &point = manifold->getContactPoint(i);
        bool swapped = manifold->getBody0() != bodies[0].body.get();
        points[i] = {
            from_bullet(swapped ? point.getPositionWorldOnA() : point.getPositionWorldOnB()),
            from_bullet(point.m_normalWorldOnB * (swapped ? -1.0F : 1.0F)), point.getDistance()};
    }
    return count;
}
