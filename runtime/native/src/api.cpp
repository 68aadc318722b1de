// The C interface. No exception gets past it.
#include <cstdio>
#include <new>

#include "counting/counter.hpp"
#include "edgecount.h"
#include "system/error.hpp"

struct edgecount_counter : edgecount::Counter {
    using Counter::Counter;
};

namespace {

edgecount_status report(edgecount_error* error, edgecount_status status, const char* message) {
    if (error == nullptr) return status;
    (void)std::snprintf(error->message, sizeof error->message, "%s", message);
    for (char* letter = error->message; *letter != 0; ++letter) {
        if (static_cast<unsigned char>(*letter) < ' ') *letter = ' ';  // from a name in a file
    }
    return status;
}

template <class Call>
edgecount_status guarded(edgecount_error* error, Call call) noexcept {
    try {
        call();
        return report(error, EDGECOUNT_OK, "");
    } catch (const edgecount::Error& failure) {
        return report(error, failure.status(), failure.what());
    } catch (const std::bad_alloc&) {
        return report(error, EDGECOUNT_OUT_OF_MEMORY,
                      "the system has no more memory; free some, or lower the budget");
    } catch (const std::exception& failure) {
        return report(error, EDGECOUNT_INTERNAL_ERROR, failure.what());
    } catch (...) {
        return report(error, EDGECOUNT_INTERNAL_ERROR, "a back end failed, and gave no reason");
    }
}

template <class Type>
Type& required(Type* pointer, const char* name) {
    if (pointer == nullptr) edgecount::fail(EDGECOUNT_INVALID_ARGUMENT, name, " is NULL; give one");
    return *pointer;
}

}  // namespace

edgecount_status edgecount_open(const char* bundle, const edgecount_options* options,
                                edgecount_counter** counter, edgecount_error* error) {
    return guarded(error, [&] {
        required(counter, "counter") = nullptr;
        const edgecount_options given = options == nullptr ? edgecount_options{} : *options;
        *counter =
            std::make_unique<edgecount_counter>(&required(bundle, "bundle"), given).release();
    });
}

void edgecount_close(edgecount_counter* counter) {
    std::unique_ptr<edgecount_counter>{counter}.reset();
}

const edgecount_info* edgecount_describe(const edgecount_counter* counter) {
    return counter == nullptr ? nullptr : &counter->info();
}

edgecount_status edgecount_set_stream_options(edgecount_counter* counter,
                                              const edgecount_stream_options* options,
                                              edgecount_error* error) {
    return guarded(error, [&] {
        required(counter, "counter").stream().set_options(required(options, "options"));
    });
}

edgecount_status edgecount_count(edgecount_counter* counter, const edgecount_frame* frame,
                                 const edgecount_result** result, edgecount_error* error) {
    return guarded(error, [&] {
        required(result, "result") = nullptr;
        *result = &required(counter, "counter").stream().count(required(frame, "frame"));
    });
}

edgecount_status edgecount_watch(edgecount_counter* counter, const edgecount_frame* frame,
                                 const edgecount_result** result, edgecount_error* error) {
    return guarded(error, [&] {
        required(result, "result") = nullptr;
        *result = &required(counter, "counter").stream().watch(required(frame, "frame"));
    });
}

edgecount_status edgecount_finish(edgecount_counter* counter, const edgecount_result** result,
                                  edgecount_error* error) {
    return guarded(error, [&] {
        required(result, "result") = nullptr;
        *result = &required(counter, "counter").stream().finish();
    });
}

edgecount_status edgecount_self_test(edgecount_counter* counter, edgecount_error* error) {
    return guarded(error, [&] { required(counter, "counter").self_test(); });
}

const char* edgecount_version(void) { return EDGECOUNT_VERSION; }
