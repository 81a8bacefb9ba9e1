// three ships no types, and the benchmark reaches past its public interface.
declare module 'three/addons/*';
