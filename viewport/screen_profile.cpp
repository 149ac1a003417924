#include "viewport/screen_profile.h"

#include <xcb/xcb.h>

#include <QGuiApplication>

namespace restage {

Bytes screenProfile() {
  const auto* x11 = qGuiApp->nativeInterface<QNativeInterface::QX11Application>();
  if (!x11 || !x11->connection()) return {};
  xcb_connection_t* server = x11->connection();
  const auto owned = []<class Reply>(Reply* reply) {
    return std::unique_ptr<Reply, void (*)(void*)>(reply, std::free);
  };
  constexpr std::string_view name = "_ICC_PROFILE";
  const auto atom =
      owned(xcb_intern_atom_reply(server, xcb_intern_atom(server, 1, name.size(), name.data()), nullptr));
  if (!atom || atom->atom == XCB_ATOM_NONE) return {};
  constexpr uint32_t mostWords = 8 << 20;
  const xcb_window_t root = xcb_setup_roots_iterator(xcb_get_setup(server)).data->root;
  const auto property = owned(xcb_get_property_reply(
      server, xcb_get_property(server, 0, root, atom->atom, XCB_ATOM_ANY, 0, mostWords), nullptr));
  if (!property) return {};
  const auto* bytes = static_cast<const unsigned char*>(xcb_get_property_value(property.get()));
  return {bytes, bytes + xcb_get_property_value_length(property.get())};
}

}  // namespace restage
