#!/bin/sh
# Installs the Debian packages that the checks need.
set -eu

# The MQTT broker and the RTSP server that the camera tests start on loopback, ffmpeg to encode their
# videos, and the ip command, which brings up loopback in the Ray test's own network namespace.
packages="ffmpeg iproute2 mosquitto openssl python3-gi gir1.2-gst-rtsp-server-1.0"
# The browser in which the studio's page is tested.
packages="$packages chromium"
# For the C library: to build it, to check it, and to build it for aarch64.
packages="$packages cmake g++ make pkg-config nlohmann-json3-dev libjpeg-dev libpng-dev libssl-dev"
packages="$packages clang-format clang-tidy doctest-dev libcli11-dev g++-aarch64-linux-gnu rsync"

installed=$(dpkg-query -W -f '${db:Status-Status}\n' $packages 2>/dev/null | grep -cx installed || true)
[ "$installed" -eq "$(echo $packages | wc -w)" ] && exit 0

[ "$(id -u)" -eq 0 ] && as_root="env" || as_root="sudo"
$as_root apt-get update -qq
# The server's library depends on GStreamer's plug-ins, which hold the H.264 encoder too.
$as_root DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
    -o Dpkg::Use-Pty=0 -o Dpkg::Options::=--force-unsafe-io $packages >/dev/null
