FROM rust:1.95-slim-bookworm AS build
WORKDIR /src
COPY . .
# The binary acts as the original program whose name it is called by.
RUN cargo build --release --locked --package cogcade \
    && install -D --strip target/release/cogcade /out/cogcade \
    && for game in coworld/*/; do \
        ln -s cogcade "/out/$(basename "$game")" \
        && ln -s cogcade "/out/$(basename "$game")-player" || exit 1; \
    done

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /out/ /usr/bin/
EXPOSE 8080
CMD ["/bin/cogcade", "--help"]
