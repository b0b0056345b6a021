# SPDX-License-Identifier: GPL-2.0-or-later
# The image of every host: system/Dockerfile's runtime, with the compiled project
# and the scripts of host/ on top. One step, as each can take seconds.
ARG RUNTIME
FROM ${RUNTIME}
COPY local /usr/local
