/* packages: libcrypto */
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/evp.h>
#include <openssl/rsa.h>
#include <openssl/x509.h>

static volatile int sink;

void fine_digest(void) {
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    sink = context && EVP_DigestInit_ex(context, EVP_sha256(), NULL) &&
           EVP_DigestUpdate(context, "tea", 3);
    EVP_MD_CTX_free(context);
}

void fault_digest(void) {
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    if (!context || EVP_DigestInit_ex(context, EVP_sha256(), NULL))
        return; //~ leak
    EVP_MD_CTX_free(context);
}

void fine_number_is_reused(void) {
    BIGNUM *number = NULL;
    sink = BN_dec2bn(&number, "12") && BN_dec2bn(&number, "34") &&
           BN_bin2bn((const unsigned char *)"a", 1, number);
    BN_free(number);
}

void fault_output(void) {
    BIGNUM *number = NULL;
    sink = BN_hex2bn(&number, "12") && BN_is_odd(number);
} //~ leak

void fault_text(void) {
    char *digits = BN_bn2dec(BN_value_one());
    sink = digits && digits[0];
} //~ leak

void fault_field_of_released(void) {
    ASN1_STRING *string = ASN1_STRING_new();
    ASN1_STRING_free(string);
    sink = string && string->length; //~ use-after-free
}

void fault_get0_outlives_owner(void) {
    ASN1_STRING *string = ASN1_STRING_new();
    if (!string)
        return;
    ASN1_STRING_set(string, "tea", 3);
    const unsigned char *data = ASN1_STRING_get0_data(string);
    ASN1_STRING_free(string);
    sink = data && data[0]; //~ use-after-free
}

void fine_set0_takes(void) {
    RSA *key = RSA_new();
    BIGNUM *modulus = BN_new(), *exponent = BN_new();
    if (!key || !RSA_set0_key(key, modulus, exponent, NULL)) {
        BN_free(modulus);
        BN_free(exponent);
    }
    RSA_free(key);
}

void fault_set1_does_not_take(void) {
    EVP_PKEY *key = EVP_PKEY_new();
    RSA *inner = RSA_new();
    sink = key && inner && EVP_PKEY_set1_RSA(key, inner);
    EVP_PKEY_free(key);
} //~ leak

void fine_up_ref(void) {
    X509 *certificate = X509_new();
    if (certificate && X509_up_ref(certificate)) {
        X509_free(certificate);
        sink = (int)X509_get_version(certificate);
    }
    X509_free(certificate);
}

void fine_chain(void) {
    BIO *memory = BIO_new(BIO_s_mem()), *filter = BIO_new(BIO_f_base64());
    BIO_free_all(BIO_push(filter, memory));
}

void fine_stack(void) {
    STACK_OF(X509) *stack = sk_X509_new_null();
    if (stack)
        sk_X509_push(stack, X509_new());
    sk_X509_pop_free(stack, X509_free);
}

void fault_decoded(void) {
    const unsigned char *encoded = (const unsigned char *)"\2\1\7";
    ASN1_INTEGER *number = d2i_ASN1_INTEGER(NULL, &encoded, 3);
    sink = number && ASN1_INTEGER_get(number);
} //~ leak
