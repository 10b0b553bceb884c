FROM rust:1.89-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo install --locked --path crates/cli --features cluster --root /out

FROM debian:bookworm-slim
COPY --from=build /out/bin/slidebox /usr/local/bin/
RUN useradd --create-home slidebox
USER slidebox
WORKDIR /home/slidebox
ENTRYPOINT ["slidebox"]
CMD ["--help"]
