# The C library's parts of platforms.sh, which reads this file.

site=$("$python" -c 'import sysconfig; print(sysconfig.get_path("platlib"))')
builds=$cache/native
sources=$builds/checkout/runtime/native

# The builds use a copy that changes only where the content does, so a fresh clone compiles nothing
# that an earlier one did.
copy_sources() {
    mkdir -p "$sources"
    rsync --recursive --checksum --delete runtime/native/ "$sources"
    rsync --relative --checksum runtime/edgecount_runtime/bundle/classes.json \
        runtime/edgecount_runtime/backends/tensor_rt/graphs/*.onnx "$builds/checkout"
    ln -sfn "$repository/tests" "$builds/checkout/tests"
}

make_ort_headers() {
    micromamba create --quiet --yes --prefix "$PWD/conda" --channel conda-forge --no-deps \
        'onnxruntime-cpp=1.24.2=*cpu'
}

# configure NAME PACKAGES OPTION...: ONNX Runtime's wheel, in PACKAGES, has a library but no headers.
configure() {
    local ort=$builds/$1-onnxruntime # CMake installs no path that leads into the build's folder
    once ort-headers make_ort_headers
    mkdir -p "$ort/lib"
    ln -sfn "$cache/ort-headers/conda/include" "$ort/include"
    ln -sf "$2"/onnxruntime/capi/libonnxruntime.so.* "$ort/lib/libonnxruntime.so.1"
    ln -sf libonnxruntime.so.1 "$ort/lib/libonnxruntime.so"
    cmake -S "$sources" -B "$builds/$1" --log-level=WARNING "-DONNXRUNTIME_ROOT=$ort" "${@:3}"
}

compile() { cmake --build "$builds/$1" "${@:2}" >/dev/null; }

# As a user builds and installs it, beside the Python runtime.
native() {
    configure release "$site" "-DOpenVINO_DIR=$site/openvino/cmake" -DCMAKE_CXX_FLAGS=-Werror
    compile release
    cmake --install "$builds/release" --prefix "$builds/installed" >/dev/null
    EDGECOUNT_NATIVE=$builds/installed check tests/platforms/test_native.py
}

run_tidy() {
    find "$sources" -name '*.h' -o -name '*.[ch]pp' | xargs clang-format --dry-run --Werror
    configure tidy "$site" "-DOpenVINO_DIR=$site/openvino/cmake" \
        -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    local files command=(clang-tidy --quiet -p "$builds/tidy" "--config-file=$sources/.clang-tidy")
    files=$(sed -n 's/^ *"file": "\(.*\)".*/\1/p' "$builds/tidy/compile_commands.json")
    # A unity build includes our sources as if they were headers. The file that is compiled apart
    # has CLI11 for its headers, and analysing all of those would take minutes.
    grep /Unity/ <<<"$files" |
        xargs "${command[@]}" --extra-arg=-Xclang --extra-arg=-analyzer-opt-analyze-headers
    grep -v /Unity/ <<<"$files" | xargs "${command[@]}"
}

# Sources that have passed are not read again.
tidy() {
    once tidy run_tidy "$(clang-tidy --version; find "$sources" -type f | sort | xargs cksum)"
}

sanitized() {
    configure sanitized "$site" "-DOpenVINO_DIR=$site/openvino/cmake" \
        -DEDGECOUNT_TESTS=ON -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="-Werror -g1 \
        -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all \
        -D_GLIBCXX_ASSERTIONS"
    compile sanitized --target edgecount-tests
    # Otherwise OpenVINO's thread library loads its parts in a way that AddressSanitizer refuses.
    TBB_ENABLE_SANITIZERS=1 "$builds/sanitized/tests/edgecount-tests"
}

# On an emulated Cortex-A76, with ONNX Runtime.
crossed() {
    local root=$cache/arm-root
    prepare_arm
    configure arm "$cache/arm-packages" -DEDGECOUNT_TESTS=ON -DCMAKE_BUILD_TYPE=None \
        -DCMAKE_CXX_FLAGS=-Werror -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
        -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ "-DCMAKE_SYSROOT=$root" -DEDGECOUNT_OPENVINO=OFF \
        -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}=ONLY "-DCMAKE_FIND_ROOT_PATH=$builds"
    compile arm
    # The emulator cannot start a further aarch64 program, such as TensorRT's builder.
    "$cache/emulator/qemu-aarch64-static" -L "$root" -cpu cortex-a76 \
        "$builds/arm/tests/edgecount-tests" '--test-suite-exclude=starts programs'
}
