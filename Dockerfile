# docker build -t pidigits .
# docker run --rm --gpus all pidigits 1e9 >pi.txt
ARG CUDA=13.0.0

FROM nvidia/cuda:${CUDA}-devel-ubuntu24.04 AS build
WORKDIR /pidigits
COPY scripts/setup scripts/
RUN scripts/setup build
COPY . .
RUN cmake -S . -B build -DPIDIGITS_CUDA=ON -DPIDIGITS_ALL_CARDS=ON -DPIDIGITS_TESTS=OFF \
 && cmake --build build --parallel "$(nproc)" \
 && cmake --install build --prefix /installed --strip

# The runtime image has cuFFT, which `--multiply cufft` and the stress test use.
FROM nvidia/cuda:${CUDA}-runtime-ubuntu24.04
RUN apt-get update \
 && apt-get install -y --no-install-recommends libgmp10 libnettle8t64 \
 && rm -rf /var/lib/apt/lists/*
COPY --from=build /installed /usr/local
RUN ldconfig
ENTRYPOINT ["pidigits"]
CMD ["--help"]
