#!/bin/sh
# Installs the MQTT broker and the RTSP server that the camera tests start on loopback,
# ffmpeg, which encodes their videos,
# and the ip command, which brings up loopback in the Ray test's own network namespace.
set -eu

packages="ffmpeg iproute2 mosquitto openssl python3-gi gir1.2-gst-rtsp-server-1.0"

installed=$(dpkg-query -W -f '${db:Status-Status}\n' $packages 2>/dev/null | grep -cx installed || true)
[ "$installed" -eq "$(echo $packages | wc -w)" ] && exit 0

[ "$(id -u)" -eq 0 ] && as_root="env" || as_root="sudo"
$as_root apt-get update -qq
# The server's library depends on GStreamer's plug-ins, which hold the H.264 encoder too.
$as_root DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
    -o Dpkg::Use-Pty=0 -o Dpkg::Options::=--force-unsafe-io $packages >/dev/null
