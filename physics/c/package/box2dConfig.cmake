# Throng, standing in for Box2D 3.1.1.
#
# The target box2d::box2d is the shared library, or the static one if box2d_USE_STATIC_LIBS is set
# before find_package.

if(TARGET box2d::box2d)
  return()
endif()
get_filename_component(_box2d_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(box2d_USE_STATIC_LIBS)
  add_library(box2d::box2d STATIC IMPORTED)
  set_target_properties(box2d::box2d PROPERTIES
    IMPORTED_LOCATION "${_box2d_prefix}/lib/libbox2d.a"
    INTERFACE_LINK_LIBRARIES "m;pthread;dl")
else()
  add_library(box2d::box2d SHARED IMPORTED)
  set_target_properties(box2d::box2d PROPERTIES
    IMPORTED_LOCATION "${_box2d_prefix}/lib/libbox2d.so.3.1.1"
    IMPORTED_SONAME libbox2d.so.3
    INTERFACE_LINK_LIBRARIES m)
endif()
set_target_properties(box2d::box2d PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${_box2d_prefix}/include")
unset(_box2d_prefix)
