# homing-server with its page and the example games, and homing-bots. Any Debian 12 or 13 image will
# do as the base.
ARG BASE_IMAGE=debian:12-slim

FROM ${BASE_IMAGE} AS page
WORKDIR /src
COPY scripts/install-packages scripts/packages.txt scripts/
RUN scripts/install-packages web

COPY . .
RUN scripts/build-web

FROM ${BASE_IMAGE} AS build
WORKDIR /src
COPY scripts/install-packages scripts/packages.txt scripts/
RUN scripts/install-packages build

COPY . .
RUN cmake --preset release -DHOMING_VIEWER=OFF -DHOMING_TESTS=OFF \
      -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 \
 && cmake --build --preset release --parallel "$(nproc)" --target homing-server homing-bots \
 && install -D --strip -t /out build/release/bin/homing-server build/release/bin/homing-bots

# The packages that hold the libraries that the programs name. They differ between releases.
RUN objdump -p /out/* | awk '$1 == "NEEDED" { print "*/" $2 }' | xargs dpkg-query --search \
  | grep -v diversion | cut -d: -f1 | sort -u > /runtime-packages

FROM ${BASE_IMAGE}
COPY --from=build /runtime-packages /usr/local/share/homing/runtime-packages
RUN apt-get update -qq \
 && DEBIAN_FRONTEND=noninteractive xargs -a /usr/local/share/homing/runtime-packages \
      apt-get install -y -qq --no-install-recommends ca-certificates \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt/*.bin /var/cache/apt/archives/*.deb \
 && install -d -o 10001 -g 10001 /var/lib/homing
COPY --from=build /out/ /usr/local/bin/
COPY --from=page /src/build/web/page /usr/local/share/homing/web
COPY games /games
COPY LICENSE /usr/local/share/doc/homing/

USER 10001:10001
ENV HOMING_SERVER__BIND=:: \
    HOMING_SERVER__ADMIN_BIND=:: \
    HOMING_TLS__STATE_DIRECTORY=/var/lib/homing
VOLUME /var/lib/homing
EXPOSE 7777/tcp 7777/udp 7778/tcp
HEALTHCHECK --interval=5s --timeout=5s --start-period=10s CMD ["homing-server", "health"]
ENTRYPOINT ["homing-server"]
