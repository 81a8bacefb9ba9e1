# Tests and times the C# bindings under Mono, and compiles the Unity script of docs/csharp.md.
CSHARP_COMPILE = mcs -codepage:utf8 -langversion:6 -unsafe -optimize -warnaserror -warn:4 \
                 bindings/csharp/*.cs
CSHARP_RUN = LD_LIBRARY_PATH=build mono build/csharp/Tests.exe build

.PHONY: csharp test-csharp bench-csharp
csharp:
	@tools/install-packages build csharp
	@$(call build,build,,odori-command odori-sample odori-shared)
	@mkdir -p build/csharp
	$(CSHARP_COMPILE) bindings/csharp/tests/*.cs -out:build/csharp/Tests.exe

test-csharp: csharp
	@sed -n '/^```csharp/,/^```$$/{/^```/!p}' docs/csharp.md > build/csharp/Dancer.cs
	@grep -q MonoBehaviour build/csharp/Dancer.cs
	$(CSHARP_COMPILE) bindings/csharp/tests/UnityStub.cs build/csharp/Dancer.cs -target:library \
	    -out:build/csharp/Dancer.dll
	MALLOC_PERTURB_=165 $(CSHARP_RUN)

bench-csharp: csharp
	$(CSHARP_RUN) --bench $(BENCH_FILES)
