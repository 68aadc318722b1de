/* edgecount: counts the objects in a frame with a bundle, in bounded memory.
 *
 * Errors. A call that can fail returns a status and, if `error` is not NULL, writes one line there
 * with the cause and the remedy. Nothing is thrown or printed. A counter stays usable after one.
 *
 * Ownership. The library keeps no pointer that it is given: options, strings and pixels need only
 * last for the call. Every pointer that it returns belongs to the counter, and is never freed by
 * the caller. Each says below how long it is valid.
 *
 * Threads. Counters share nothing, so each thread may have its own. One counter serves one call at
 * a time, from any thread. Only edgecount_describe, and reading what it returns, may overlap
 * others.
 *
 * Unknown is never zero. A count that nobody could take is NaN, and its spaces are `unknown`.
 *
 * The environment. The first edgecount_open sets ORT_DISABLE_TELEMETRY and
 * ONEDNN_PRIMITIVE_CACHE_CAPACITY, unless they are set. As with any setenv, no thread of yours may
 * read the environment meanwhile; if one might, set both beforehand.
 *
 * Memory. The first frame of a size and format allocates all that such frames need. For those that
 * follow it, the library's own code allocates nothing, though a back end may. edgecount_watch
 * allocates again when it tries another scale, or when the lines need another part of the frame.
 */
#ifndef EDGECOUNT_H
#define EDGECOUNT_H

#include <stddef.h>
#include <stdint.h>

#define EDGECOUNT_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

typedef enum edgecount_status {
    EDGECOUNT_OK = 0,
    EDGECOUNT_INVALID_ARGUMENT, /* an option, or the frame's description */
    EDGECOUNT_BAD_BUNDLE,       /* missing, damaged, too new, or without such a variant */
    EDGECOUNT_BAD_ZONES,        /* unreadable, or not drawn for this frame */
    EDGECOUNT_BACKEND_FAILED,   /* not in this build, or unable to start or run */
    EDGECOUNT_OUT_OF_MEMORY,    /* the budget is too small, or the system has no more */
    EDGECOUNT_SELF_TEST_FAILED,
    EDGECOUNT_INTERNAL_ERROR
} edgecount_status;

typedef struct edgecount_error {
    char message[768]; /* always ends with a zero byte */
} edgecount_error;

typedef struct edgecount_counter edgecount_counter;

/* Zero or NULL means the default, so start from `edgecount_options options = {0};`. */
typedef struct edgecount_options {
    /* "tensorrt", "openvino" or "onnxruntime". By default the best that works here. One that is
     * named never gives way to another. */
    const char* backend;
    /* "int8", "fp16" or "fp32". By default the fastest that passed its drift gate. */
    const char* precision;
    /* A GeoJSON file of zones and counting lines, or else such a document itself. Without an
     * image_size it is taken to be drawn on the first frame, and other sizes are refused. */
    const char* zones_file;
    const char* zones_json;
    /* An existing folder for compiled engines. Without one, TensorRT builds at every start. */
    const char* cache_dir;
    /* The most bytes that the counter, its back end included, adds to the process. The frame is the
     * caller's, and is not part of it. By default 512 MiB, or 2 GiB with TensorRT. */
    size_t max_memory;
    double scale;     /* to resize by; by default the bundle's, or what edgecount_watch finds */
    double min_score; /* weaker objects are left out; no crossing changes, nor a summed count */
    int tile;         /* the tiles' side in pixels; by default what does the least work */
    int threads;      /* by default one for each processor that the calling thread may use */
} edgecount_options;

/* How one frame bears on the next. Times are in seconds: 0 means the default, and -1 none. */
typedef struct edgecount_stream_options {
    double interval;     /* that crossings are added up for; from 0.1, and by default 60 */
    double hold;         /* that a change must last before `taken` follows it; by default 5 */
    double frozen_after; /* from when a picture that stays the same is a gap; by default 30 */
    /* Count frames that are black, covered, garbled or frozen like any other, and if there are no
     * spaces or ground points, let zones and lines be parts of the picture, wherever it points. */
    int count_blind;
    int every_frame; /* have edgecount_watch count each frame whole, and only find the scale */
    /* Metres per pixel, for a camera that looks straight down. It gives speeds where the zones
     * have no `ground` points, and takes the place of `scale`, except for a user's detector. */
    double gsd;
} edgecount_stream_options;

typedef enum edgecount_format {
    EDGECOUNT_RGB = 0,
    EDGECOUNT_BGR,
    EDGECOUNT_GREY,
    EDGECOUNT_NV12, /* a plane of Y, and a half-size plane of U, V pairs; BT.601, limited range */
    EDGECOUNT_I420, /* a plane of Y, and half-size planes of U and of V; likewise */
    /* NV12 in CUDA's memory, for TensorRT alone. All that writes to it must have finished. */
    EDGECOUNT_NV12_CUDA
} edgecount_format;

typedef struct edgecount_plane {
    const uint8_t* data; /* only read */
    size_t size;         /* the bytes that may be read from `data` */
    size_t stride;       /* the bytes from one row to the next, or 0 if rows have no padding */
} edgecount_plane;

typedef struct edgecount_frame {
    int format; /* an edgecount_format, with 8 bits for each value */
    int width, height;
    /* RGB, BGR and grey use the first alone. A colour plane whose `data` is NULL follows the last
     * row of the plane before it, at Y's stride for NV12, and at half of that for I420. */
    edgecount_plane planes[3];
    /* In seconds with their fraction, on any clock that does not go back. Counting lines need it,
     * and refuse a stream that starts with times that stand still or lie over 2 s apart. Where it
     * does not advance, each frame's spaces are reported as they are, with no hold. */
    double time;
} edgecount_frame;

/* In pixels of the frame, with (0, 0) at the top-left corner of the first. */
typedef struct edgecount_object {
    double x, y;          /* its centre */
    double width, height; /* NaN if the model predicts no sizes */
    double score;         /* from 0 to 1 */
    int class_id;         /* an index into the class names */
} edgecount_object;

typedef struct edgecount_zone {
    const char* name;
    double count;               /* NaN if it is out of view, or a bay behind a vehicle */
    const double* class_counts; /* one for each class, adding up to `count` */
    double outside;             /* its share that lies outside the frame, from 0 to 1 */
    /* Whole spaces, all 0 for a zone without a capacity. A zone with capacity 1 is a bay: it is
     * occupied if `taken` is 1, cannot be seen if `unknown` is 1, and is free otherwise. */
    int capacity, taken, unknown;
} edgecount_zone;

/* Over all the zones that have a capacity. The last three add up to the first. */
typedef struct edgecount_spaces {
    int64_t capacity, taken, free, unknown;
} edgecount_spaces;

typedef struct edgecount_line {
    const char* name;
    const char *forward_name, *backward_name;
    /* The crossings reported since the counter was opened. Forward is downwards for a line that is
     * drawn from left to right. */
    uint64_t forward, backward;
} edgecount_line;

/* One object over one line. It is reported up to three seconds later, once its class is settled. */
typedef struct edgecount_crossing {
    size_t line;   /* an index into the lines */
    int direction; /* 1 for forward, and -1 for backward */
    int class_id;
    uint64_t track; /* the same for one object at every line, and never used again */
    uint64_t frame; /* when its centre passed: the number of frames counted before that one, */
    double time;    /* and that frame's time */
} edgecount_crossing;

typedef struct edgecount_crossing_details {
    uint64_t id; /* from 1, in the order in which crossings are reported */
    /* The id of this vehicle's first crossing, even if its track has broken since. Its first
     * crossing and its last are its movement, which is a U-turn if they are at one line. */
    uint64_t vehicle;
    double speed; /* in km/h; NaN without ground points or a gsd, or if it cannot be sure */
} edgecount_crossing_details;

/* In km/h, and NaN if none was measured. */
typedef struct edgecount_speeds {
    double mean, p85;
    uint64_t measured;
} edgecount_speeds;

/* The crossings from `start` up to `end`, which are on the frames' clock. */
typedef struct edgecount_interval {
    double start, end;
    /* The share of it in which crossings could be seen. At 0, a count of 0 means unknown. */
    double coverage;
    /* At [(2 * line + backward) * class_count + class_id], where `backward` is 0 or 1. */
    const uint64_t* crossings;
    const edgecount_speeds* speeds; /* at [2 * line + backward] */
} edgecount_interval;

typedef struct edgecount_result {
    /* With zones, of what lies in any of them. NaN in a gap, and unless all of that was counted. */
    double count;
    const double* class_counts; /* one for each class, adding up to `count` */
    /* Those in the zones, sorted by y and then x. None if the model finds no positions. */
    const edgecount_object* objects;
    size_t object_count;
    const edgecount_zone* zones; /* in the file's order */
    size_t zone_count;
    edgecount_spaces spaces;
    const edgecount_line* lines; /* in the file's order */
    size_t line_count;
    const edgecount_crossing* crossings; /* each is in one result only */
    size_t crossing_count;
    double scale;
    size_t tiles;
    /* NULL, or why the camera cannot see. Then nothing is counted, and every space is unknown. */
    const char* gap;
    /* NULL, "too few frames" or "camera moved". The lines take such time as unseen, and a camera
     * that has moved has every zone, and so their total, unknown until it is back in place. */
    const char* fault;
    /* For each zone, the time since which a bay has been as it is; otherwise NaN. */
    const double* since;
    const edgecount_interval* intervals; /* those that have ended; each is in one result only */
    size_t interval_count;
    int zones_size_assumed;                    /* they have no image_size */
    const edgecount_crossing_details* details; /* one for each crossing */
    const double* parked; /* for each zone, the part of its count that takes spaces */
    /* Only from edgecount_watch. A skipped frame was not looked at, so its `count` is NaN, and its
     * zones and spaces are the last frame's. A reused one showed no change, and repeats them all.
     */
    int skipped, reused;
    /* NULL, or why TensorRT left the conversion and resizing of an NV12 frame to the CPU. That is
     * slower, and gives the same result. */
    const char* gpu_fault;
} edgecount_result;

typedef struct edgecount_info {
    const char* model; /* the name of the bundle's folder */
    const char* model_sha256;
    const char* licence;
    const char* backend;
    const char* precision;
    const char* const* class_names; /* a model without classes has the one name "object" */
    size_t class_count;
    int names_classes; /* whether the names are the model's own */
    int finds_objects;
    /* Lines that belong in the firmware's log, such as why a back end was passed over. */
    const char* const* warnings;
    size_t warning_count;
    double scale; /* that frames are resized by, unless their result has another */
} edgecount_info;

/* Opens the bundle in a folder, checks its files, and starts a back end. `options` may be NULL.
 * On failure `*counter` is NULL. */
EDGECOUNT_API edgecount_status edgecount_open(const char* bundle, const edgecount_options* options,
                                              edgecount_counter** counter, edgecount_error* error);

/* Frees the counter and all that it has returned. NULL is allowed. */
EDGECOUNT_API void edgecount_close(edgecount_counter* counter);

/* What is counting. Valid until the counter is closed; NULL if `counter` is. */
EDGECOUNT_API const edgecount_info* edgecount_describe(const edgecount_counter* counter);

/* Replaces the defaults. Call it before the first frame, or after edgecount_finish. */
EDGECOUNT_API edgecount_status edgecount_set_stream_options(edgecount_counter* counter,
                                                            const edgecount_stream_options* options,
                                                            edgecount_error* error);

/* Counts all of one frame. `*result`, and all that it points to, is valid until the counter next
 * counts, finishes, tests itself or is closed. On failure `*result` is NULL. */
EDGECOUNT_API edgecount_status edgecount_count(edgecount_counter* counter,
                                               const edgecount_frame* frame,
                                               const edgecount_result** result,
                                               edgecount_error* error);

/* As edgecount_count, for a fixed camera whose frames have their `time`. It finds the scale unless
 * that was given, and does only the work that the lines and bays need: it skips frames, reuses the
 * result of a still picture, and counts only around the lines, which without zones leaves `count`
 * NaN and lists no objects. A skipped frame is counted if it is given again, as the last should be.
 */
EDGECOUNT_API edgecount_status edgecount_watch(edgecount_counter* counter,
                                               const edgecount_frame* frame,
                                               const edgecount_result** result,
                                               edgecount_error* error);

/* Ends every track and interval. Call it when a stream ends or its camera is lost, to get the
 * crossings that were still waiting. The next frame starts a new stream of the same view. The
 * result has only lines, crossings and intervals, and lasts as edgecount_count's. */
EDGECOUNT_API edgecount_status edgecount_finish(edgecount_counter* counter,
                                                const edgecount_result** result,
                                                edgecount_error* error);

/* Counts the bundle's own scenes, and compares the results with those at export. It works in the
 * frames' buffers, so the next frame allocates again. */
EDGECOUNT_API edgecount_status edgecount_self_test(edgecount_counter* counter,
                                                   edgecount_error* error);

/* The library's version, as in "0.1.0". Always valid. */
EDGECOUNT_API const char* edgecount_version(void);

#ifdef __cplusplus
}
#endif
#endif
