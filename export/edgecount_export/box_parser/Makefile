# Builds the box parser that nvinfer.txt names. Run `make` in this folder, on the device.
DEEPSTREAM ?= /opt/nvidia/deepstream/deepstream
CUDA ?= /usr/local/cuda
CXXFLAGS ?= -O2 -Wall -Wextra

libedgecount_parser.so: parser.cpp parser_settings.h
	$(CXX) $(CXXFLAGS) -std=c++14 -shared -fPIC \
		-isystem $(DEEPSTREAM)/sources/includes -isystem $(CUDA)/include -o $@ parser.cpp
