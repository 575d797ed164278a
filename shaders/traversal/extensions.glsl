// What the chosen traversal needs, which must come before any code.

#define LEAVES_AFTER_EACH_NODE 0
#define ONE_LEAF_PER_STEP 1
#define LEAVES_AFTER_A_VOTE 2

#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_basic : require
#if COMBINES_ATOMICS
#extension GL_KHR_shader_subgroup_arithmetic : require
#endif
#if POSTPONE_LEAVES || DYNAMIC_FETCH || COMBINES_ATOMICS
#extension GL_KHR_shader_subgroup_ballot : require
#endif
#if HARDWARE_TRAVERSAL
#extension GL_EXT_ray_query : require
#elif LEAF_LOOP == LEAVES_AFTER_A_VOTE
#extension GL_KHR_shader_subgroup_shuffle : require
#endif
