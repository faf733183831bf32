FROM node:22-bookworm-slim AS node

FROM python:3.12-slim-bookworm AS build
COPY --from=node /usr/local/bin/node /usr/local/bin/
COPY --from=node /usr/local/lib/node_modules/npm /usr/local/lib/node_modules/npm
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm && python -m venv /opt/treadle
COPY requirements.txt /source/
# PyTorch's CPU build. For a GPU, give --build-arg TORCH_INDEX= with the index of a CUDA build.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN grep == /source/requirements.txt > /tmp/tested.txt \
    && /opt/treadle/bin/pip install --no-cache-dir --index-url "$TORCH_INDEX" "$(grep ^torch== /tmp/tested.txt)"
COPY . /source
RUN /opt/treadle/bin/pip install --no-cache-dir --constraint /tmp/tested.txt /source

FROM python:3.12-slim-bookworm
# Numba runs its threads on the system's OpenMP library. Without it, they are slower to start each product.
RUN apt-get update && apt-get install --yes --no-install-recommends libgomp1 && rm -r /var/lib/apt/lists
RUN useradd --create-home treadle && install -d -o treadle /data
COPY --from=build /opt/treadle /opt/treadle
ENV PATH=/opt/treadle/bin:$PATH TREADLE_DATA_DIR=/data/treadle HF_HOME=/data/models XDG_CACHE_HOME=/data/cache
USER treadle
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["treadle"]
CMD ["serve", "--host", "0.0.0.0"]
