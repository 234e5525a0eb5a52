# OpenBench's build: `make EXE=name [EVALFILE=network] [FEATURES=tune]` leaves that binary here.

EXE ?= tabiya
FEATURES ?=
ROOT := $(abspath $(dir $(lastword $(MAKEFILE_LIST)))..)
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)
TARGET := $(ROOT)/target/openbench

ifdef EVALFILE
# abspath takes a list of names, so it must not see the spaces.
SPACE := $(subst ,, )
export TABIYA_NETWORK := $(subst <space>,$(SPACE),$(abspath $(subst $(SPACE),<space>,$(EVALFILE))))
# RUSTFLAGS replaces the flags of .cargo/config.toml, such as the static C runtime. --config adds to them.
ifeq ($(origin RUSTFLAGS),undefined)
CONFIG := --config 'target."cfg(all())".rustflags=["--cfg","custom_network"]'
else
override RUSTFLAGS += --cfg custom_network
export RUSTFLAGS
endif
endif

.PHONY: engine
engine:
	cargo build --release --locked $(CONFIG) --manifest-path "$(ROOT)/Cargo.toml" --target-dir "$(TARGET)" \
		--no-default-features --features "cli syzygy $(FEATURES)"
	cp "$(TARGET)/release/tabiya$(SUFFIX)" "$(EXE:.exe=)$(SUFFIX)"
