# SPDX-License-Identifier: GPL-2.0-or-later
# Debian's packages, which a change to the project does not touch: "tools"
# compiles the project, and "runtime" is what every host runs.
ARG BASE

FROM ${BASE} AS slurm
ARG DEBIAN_FRONTEND=noninteractive
COPY dpkg.cfg /etc/dpkg/dpkg.cfg.d/zz-cluster
# The machine's own mirrors, if it names any.
COPY mirrors.list /etc/apt/
# The munge package makes a key, which must not outlive this layer.
RUN if [ -s /etc/apt/mirrors.list ]; then \
        rm -f /etc/apt/sources.list.d/* && \
        mv /etc/apt/mirrors.list /etc/apt/sources.list; \
    fi && \
    printf '#!/bin/sh\nexit 101\n' >/usr/sbin/policy-rc.d && \
    chmod +x /usr/sbin/policy-rc.d && \
    echo 'Acquire::Languages "none";' >/etc/apt/apt.conf.d/no-languages && \
    apt-get -q update && \
    apt-get -qy install --no-install-recommends \
        munge slurm-client slurmctld slurmd slurmdbd && \
    rm -f /etc/munge/munge.key && \
    apt-get clean && rm -rf /var/lib/apt/lists/*

FROM slurm AS tools
ARG DEBIAN_FRONTEND=noninteractive
RUN apt-get -q update && \
    apt-get -qy install --no-install-recommends \
        autoconf automake check dpkg-dev gcc libc6-dev libcsv-dev \
        libcurl4-openssl-dev libjson-c-dev libmicrohttpd-dev libmunge-dev \
        libnss-wrapper libslurm-dev libsqlite3-dev \
        libtool make pkgconf python3 rsync zlib1g-dev && \
    apt-get clean
COPY debian.sh /usr/src/contribs/lib/
RUN bash -ec '. /usr/src/contribs/lib/debian.sh; \
    fetch_source "$(package_field slurmctld source:Package)" \
        "$(package_field slurmctld source:Version)" /usr/src/slurm'

FROM slurm AS runtime
ARG DEBIAN_FRONTEND=noninteractive
# The "core" packages of MariaDB make no database, and so no password. Slurm's
# PMIx plugins, without their library, only fill the logs with errors.
# libslurm-dev brings the library, whose name differs between releases.
RUN apt-get -q update && \
    apt-get -qy install --no-install-recommends \
        emboss emboss-test hmmer hmmer-examples iproute2 libcsv3 libjson-c5 \
        libcurl4 libmicrohttpd12 libslurm-dev libsqlite3-0 \
        mariadb-client-core mariadb-server-core nano procps runit \
        slurm-wlm-jwt-plugin slurmrestd socat tini && \
    apt-get clean && rm -rf /var/lib/apt/lists/* && \
    ln -s /usr/lib/*/slurm-wlm /usr/lib/slurm-stock && \
    rm -f /usr/lib/slurm-stock/mpi_pmix* && \
    useradd --uid 1000 --shell /bin/bash user && \
    useradd --system --shell /usr/sbin/nologin lbhoa && \
    useradd --system --shell /usr/sbin/nologin mariadb && \
    useradd --system --shell /usr/sbin/nologin rest
ENV LANG=C.UTF-8
ENTRYPOINT ["tini", "--", "/usr/local/libexec/cluster/start"]
