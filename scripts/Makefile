# OpenBench's build: `make EXE=name [EVALFILE=network] [FEATURES=tune]` leaves that binary here.

EXE ?= tabiya
FEATURES ?=
ROOT := $(abspath $(dir $(lastword $(MAKEFILE_LIST)))..)
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)
TARGET := $(ROOT)/target/openbench

ifdef EVALFILE
export TABIYA_NETWORK := $(abspath $(EVALFILE))
export RUSTFLAGS += --cfg custom_network
endif

.PHONY: engine
engine:
	cargo build --release --locked --manifest-path "$(ROOT)/Cargo.toml" --target-dir "$(TARGET)" \
		--no-default-features --features "cli syzygy $(FEATURES)"
	cp "$(TARGET)/release/tabiya$(SUFFIX)" "$(EXE:.exe=)$(SUFFIX)"
