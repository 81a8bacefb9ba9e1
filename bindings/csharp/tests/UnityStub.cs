// The Unity declarations that the script in docs/csharp.md uses, so that it can be compiled.
namespace UnityEngine.Rendering {
public enum IndexFormat { UInt16, UInt32 }
}

namespace UnityEngine {

public struct Vector2 { public Vector2(float x, float y) {} }
public struct Quaternion { public Quaternion(float x, float y, float z, float w) {} }
public struct Color { public Color(float r, float g, float b, float a) {} }
public struct Color32 {}
public struct Matrix4x4 { public static Matrix4x4 Translate(Vector3 by) => new Matrix4x4(); }
public enum TextureFormat { RGBA32 }

public struct Vector3 {
    public Vector3(float x, float y, float z) {}
    public static Vector3 operator -(Vector3 v) => v;
}

public struct BoneWeight {
    public int boneIndex0, boneIndex1, boneIndex2, boneIndex3;
    public float weight0, weight1, weight2, weight3;
}

public static class Time { public static float deltaTime => 0; }
public static class Debug { public static void LogWarning(object message) {} }
public class Object { public static void Destroy(Object target) {} }
public class Component : Object { public Transform transform => null; }
public class MonoBehaviour : Component {}
public class Shader : Object { public static Shader Find(string name) => null; }

public class GameObject : Object {
    public GameObject(string name) {}
    public Transform transform => null;
    public T AddComponent<T>() where T : Component => null;
}

public class Transform : Component {
    public Vector3 localPosition;
    public Quaternion localRotation;
    public void SetParent(Transform parent, bool worldPositionStays) {}
}

public class SkinnedMeshRenderer : Component {
    public Mesh sharedMesh;
    public Material[] sharedMaterials;
    public Transform[] bones;
    public bool updateWhenOffscreen;
    public void SetBlendShapeWeight(int index, float value) {}
}

public class Mesh : Object {
    public Rendering.IndexFormat indexFormat;
    public Vector3[] vertices, normals;
    public Vector2[] uv;
    public BoneWeight[] boneWeights;
    public Matrix4x4[] bindposes;
    public int subMeshCount;
    public void SetTriangles(int[] triangles, int start, int length, int submesh) {}
    public void AddBlendShapeFrame(string name, float weight, Vector3[] vertices, Vector3[] normals,
                                   Vector3[] tangents) {}
}

public class Texture2D : Object {
    public int width, height;
    public Texture2D(int width, int height) {}
    public Texture2D(int width, int height, TextureFormat format, bool mipChain) {}
    public bool LoadImage(byte[] data) => false;
    public byte[] GetRawTextureData() => null;
    public Color32[] GetPixels32() => null;
    public void SetPixels32(Color32[] colors) {}
    public void Apply() {}
}

public class Material : Object {
    public int renderQueue;
    public Material(Shader shader) {}
    public void SetFloat(string name, float value) {}
    public void SetColor(string name, Color value) {}
    public void SetTexture(string name, Texture2D value) {}
    public void EnableKeyword(string keyword) {}
}

}
