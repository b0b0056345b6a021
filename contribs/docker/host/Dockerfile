# SPDX-License-Identifier: GPL-2.0-or-later
# The image of every host: Debian's packages, and the project on top.
ARG RUNTIME
FROM ${RUNTIME}
COPY start ended services /usr/local/libexec/cluster/
COPY stage /usr/local
ENV LANG=C.UTF-8
ENTRYPOINT ["tini", "--", "/usr/local/libexec/cluster/start"]
