// What the C front imports. Emscripten pastes it into its own module.
/* global mergeInto, LibraryManager, Module, UTF8ToString, HEAPU8, HEAPU32 */
mergeInto(LibraryManager.library, {
  web_on_warning: function (id, message, advice, count, isRepair) {
    Module['hooks']['warn']({
      id: UTF8ToString(id),
      message: UTF8ToString(message),
      advice: UTF8ToString(advice),
      count: count,
      isRepair: Boolean(isRepair),
    });
  },
  web_on_progress: function (stage, fraction) {
    return Module['hooks']['progress'](UTF8ToString(stage), fraction);
  },
  web_on_write: function (data, size) {
    return Module['hooks']['write'](HEAPU8.subarray(data, data + size));
  },
  web_on_choice: function (paths, count) {
    const pointers = HEAPU32.subarray(paths / 4, paths / 4 + count);
    return Module['hooks']['choose'](Array.from(pointers, (path) => UTF8ToString(path)));
  },
});
