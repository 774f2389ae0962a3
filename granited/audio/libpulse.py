"""The few parts of libpulse that granited calls, as its headers declare them."""

import functools
from typing import Any

import cffi

ffi: Any = cffi.FFI()
ffi.cdef("""
enum { PA_CONTEXT_READY = 4, PA_STREAM_READY = 2, PA_SAMPLE_FLOAT32LE = 5 };
enum { PA_CONTEXT_NOAUTOSPAWN = 0x1, PA_STREAM_DONT_MOVE = 0x200 };
enum { PA_STREAM_ADJUST_LATENCY = 0x2000 };
enum { PA_SUBSCRIPTION_MASK_SOURCE = 0x2, PA_SUBSCRIPTION_MASK_SERVER = 0x80 };

typedef struct { int format; uint32_t rate; uint8_t channels; } pa_sample_spec;
typedef struct { uint8_t channels; int map[32]; } pa_channel_map;
typedef struct { uint8_t channels; uint32_t values[32]; } pa_cvolume;
typedef struct { uint32_t maxlength, tlength, prebuf, minreq, fragsize; } pa_buffer_attr;

/* These two are only read through pointers, so their later fields are left out. */
typedef struct {
    char *user_name, *host_name, *server_version, *server_name;
    pa_sample_spec sample_spec;
    char *default_sink_name, *default_source_name;
} pa_server_info;
typedef struct {
    char *name; uint32_t index; char *description;
    pa_sample_spec sample_spec; pa_channel_map channel_map;
    uint32_t owner_module; pa_cvolume volume; int mute;
    uint32_t monitor_of_sink; char *monitor_of_sink_name;
    uint64_t latency; char *driver; int flags; void *proplist;
} pa_source_info;

typedef void (*notify_cb)(void *, void *);
typedef void (*read_cb)(void *, size_t, void *);
typedef void (*event_cb)(void *, int, uint32_t, void *);
typedef void (*server_cb)(void *, pa_server_info *, void *);
typedef void (*source_cb)(void *, pa_source_info *, int, void *);

void *pa_threaded_mainloop_new(void);
void *pa_threaded_mainloop_get_api(void *);
int pa_threaded_mainloop_start(void *);
void pa_threaded_mainloop_lock(void *);
void pa_threaded_mainloop_unlock(void *);
void pa_threaded_mainloop_free(void *);

void *pa_context_new(void *, char *);
void pa_context_set_state_callback(void *, notify_cb, void *);
void pa_context_set_subscribe_callback(void *, event_cb, void *);
int pa_context_connect(void *, char *, int, void *);
int pa_context_get_state(void *);
void *pa_context_subscribe(void *, int, void *, void *);
void *pa_context_get_server_info(void *, server_cb, void *);
void *pa_context_get_source_info_list(void *, source_cb, void *);
void pa_context_disconnect(void *);
void pa_context_unref(void *);

void *pa_stream_new(void *, char *, pa_sample_spec *, void *);
void pa_stream_set_state_callback(void *, notify_cb, void *);
void pa_stream_set_read_callback(void *, read_cb, void *);
int pa_stream_connect_record(void *, char *, pa_buffer_attr *, int);
void *pa_stream_set_buffer_attr(void *, pa_buffer_attr *, void *, void *);
int pa_stream_get_state(void *);
int pa_stream_peek(void *, void **, size_t *);
int pa_stream_drop(void *);
int pa_stream_disconnect(void *);
void pa_stream_unref(void *);

void pa_operation_unref(void *);
char *pa_proplist_gets(void *, char *);
""")
NULL = ffi.NULL
UNSET = 0xFFFF_FFFF


@functools.cache
def load() -> Any:
    """Raises OSError where the library is not installed."""
    return ffi.dlopen("libpulse.so.0")


def text(pointer: Any) -> str:
    return str(ffi.string(pointer), errors="replace") if pointer else ""
