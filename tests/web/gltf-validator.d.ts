declare module 'gltf-validator' {
  export interface Message {
    code: string;
    message: string;
    severity: number;
    pointer?: string;
  }
  const validator: {
    validateBytes(data: Uint8Array, options?: object): Promise<{ issues: { messages: Message[] } }>;
  };
  export default validator;
}
